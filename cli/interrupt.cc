#include "cli/interrupt.h"

#include <semaphore.h>

#include <atomic>
#include <csignal>
#include <functional>
#include <thread>
#include <utility>

namespace hlocheck {
namespace {

// Posting is among the few things that a signal handler may do.
sem_t wake_listener;
std::atomic<bool> was_interrupted = false;

void SetHandler(void (*handler)(int)) {
  std::signal(SIGINT, handler);
  std::signal(SIGTERM, handler);
}

void Handle(int) {
  std::signal(SIGINT, SIG_DFL);
  std::signal(SIGTERM, SIG_DFL);
  was_interrupted = true;
  sem_post(&wake_listener);  // NOLINT(bugprone-signal-handler)
}

}  // namespace

OnInterrupt::OnInterrupt(std::function<void()> respond) {
  sem_init(&wake_listener, /*pshared=*/0, /*value=*/0);
  listener_ = std::thread([respond = std::move(respond)] {
    while (sem_wait(&wake_listener) != 0) {
    }
    if (was_interrupted) respond();
  });
  SetHandler(Handle);
}

OnInterrupt::~OnInterrupt() {
  SetHandler(SIG_DFL);
  sem_post(&wake_listener);
  listener_.join();
}

}  // namespace hlocheck
