// The two sides of a step for several devices, as plain modules that take the
// same whole arguments and give every device's result.
#ifndef HLOCHECK_ORACLE_DEVICES_PLAIN_PAIR_H_
#define HLOCHECK_ORACLE_DEVICES_PLAIN_PAIR_H_

#include <array>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "hlo/module.h"
#include "interpreter/devices/lowering.h"
#include "interpreter/devices/signature.h"
#include "oracle/judgement.h"
#include "oracle/match/correspondence.h"

namespace hlocheck {

class PlainPair {
 public:
  // kFailedPrecondition only if `after` cannot run and `before` can.
  static absl::StatusOr<PlainPair> Of(const Module& before,
                                      const Module& after);

  const Module& before() const { return *modules_[0]; }
  const Module& after() const { return *modules_[1]; }
  Region sides() const { return {modules_[0], modules_[1]}; }
  const devices::Signature& signature() const { return signature_; }

  // Puts a judgement of the plain modules in terms of the whole results, and
  // names the device.
  Judgement Restated(Judgement judgement) const;
  // The user's instructions, or copies of them, that plain ones are parts of.
  Counterparts Originals(Counterparts plain) const;

 private:
  devices::Signature signature_;
  std::array<std::shared_ptr<const Module>, 2> modules_;
  std::array<devices::Originals, 2> originals_;
  // Each plain output is a copy of a leaf of the result. First copies come
  // first.
  std::vector<std::pair<int64_t, int64_t>> outputs_;
};

// JudgeBySampling, for modules that may run on several devices.
Judgement JudgeWholeModules(const Module& before, const Module& after,
                            const OracleOptions& options);

// For the errors of PlainPair::Of.
Judgement NotLowered(const absl::Status& error);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_DEVICES_PLAIN_PAIR_H_
