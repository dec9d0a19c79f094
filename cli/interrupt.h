// Ctrl-C, for a command that has something to show for its work so far.
#ifndef HLOCHECK_CLI_INTERRUPT_H_
#define HLOCHECK_CLI_INTERRUPT_H_

#include <functional>
#include <thread>

namespace hlocheck {

// While it lives, the first SIGINT or SIGTERM calls `respond` on another
// thread, and a second ends the process. There may be one at a time.
class OnInterrupt {
 public:
  explicit OnInterrupt(std::function<void()> respond);
  // Waits for `respond`, if that has been called.
  ~OnInterrupt();

 private:
  std::thread listener_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_CLI_INTERRUPT_H_
