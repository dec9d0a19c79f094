#ifndef HLOCHECK_TESTS_XLA_KNOWN_FAULTS_H_
#define HLOCHECK_TESTS_XLA_KNOWN_FAULTS_H_

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

namespace hlocheck {

// The names of the findings in corpus/xla.
inline std::vector<std::string> KnownFaults() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator("corpus/xla")) {
    if (entry.is_directory()) names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

// Those whose scripts need the CUDA build of jaxlib, or those that do not.
inline std::vector<std::string> KnownFaultsOf(bool gpu) {
  std::vector<std::string> names = KnownFaults();
  std::erase_if(names, [&](const std::string& name) {
    return name.starts_with("gpu_") != gpu;
  });
  return names;
}

// A command that runs the script in a known fault's bug report.
inline std::string RunScriptOf(const std::string& fault,
                               const std::string& python) {
  return "hlocheck report $CORPUS/xla/" + fault +
         R"sh( | sed -n '/^```python$/,/^```$/p' | grep -v '^```' >show.py && ")sh" +
         python + "\" show.py";
}

// A shell gives more than this for a death by a signal.
inline constexpr int kSignalBase = 128;

}  // namespace hlocheck

#endif  // HLOCHECK_TESTS_XLA_KNOWN_FAULTS_H_
