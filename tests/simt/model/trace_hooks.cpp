// The functions that -fsanitize=thread calls at each access. The harness takes the place of
// ThreadSanitizer's library.
#include <cstdint>

#include "tests/simt/model/trace.hpp"

// The names are the compiler's.
// NOLINTBEGIN(bugprone-reserved-identifier)

namespace {

void note(const volatile void* address, std::size_t bytes, bool is_write, bool is_atomic,
          const void* caller) {
  if (!simt::trace::in_kernel_code) return;
  const simt::Untraced untraced;
  simt::trace::access({const_cast<const void*>(address), bytes, is_write, is_atomic, caller});
}

/// A GPU moves a structure of unusual size or alignment piece by piece.
void note_pieces(const char* address, std::size_t bytes, bool is_write, const void* caller) {
  const std::size_t piece = bytes % 4 == 0 ? 4 : 1;
  for (std::size_t at = 0; at < bytes; at += piece)
    note(address + at, piece, is_write, false, caller);
}

}  // namespace

// clang-format off
#define SIMT_CALLER __builtin_return_address(0)
#define SIMT_PLAIN(bytes) \
  void __tsan_read##bytes(void* at) { note(at, bytes, false, false, SIMT_CALLER); } \
  void __tsan_write##bytes(void* at) { note(at, bytes, true, false, SIMT_CALLER); }
#define SIMT_UPDATE(at) \
  note(at, sizeof *(at), false, true, SIMT_CALLER); \
  note(at, sizeof *(at), true, true, SIMT_CALLER)
#define SIMT_FETCH(bits, name, builtin) \
  Word##bits __tsan_atomic##bits##_##name(volatile Word##bits* at, Word##bits value, int) { \
    SIMT_UPDATE(at); \
    return builtin(at, value, __ATOMIC_SEQ_CST); \
  }
#define SIMT_COMPARE(bits, name) \
  bool __tsan_atomic##bits##_##name(volatile Word##bits* at, Word##bits* old, Word##bits value, int, int) { \
    SIMT_UPDATE(at); \
    return __atomic_compare_exchange_n(at, old, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
  }
#define SIMT_ATOMIC(bits) \
  using Word##bits = std::uint##bits##_t; \
  Word##bits __tsan_atomic##bits##_load(const volatile Word##bits* at, int) { \
    note(at, sizeof *at, false, true, SIMT_CALLER); \
    return __atomic_load_n(at, __ATOMIC_SEQ_CST); \
  } \
  void __tsan_atomic##bits##_store(volatile Word##bits* at, Word##bits value, int) { \
    note(at, sizeof *at, true, true, SIMT_CALLER); \
    __atomic_store_n(at, value, __ATOMIC_SEQ_CST); \
  } \
  SIMT_FETCH(bits, exchange, __atomic_exchange_n) \
  SIMT_FETCH(bits, fetch_add, __atomic_fetch_add) \
  SIMT_FETCH(bits, fetch_sub, __atomic_fetch_sub) \
  SIMT_FETCH(bits, fetch_and, __atomic_fetch_and) \
  SIMT_FETCH(bits, fetch_or, __atomic_fetch_or) \
  SIMT_COMPARE(bits, compare_exchange_strong) \
  SIMT_COMPARE(bits, compare_exchange_weak)

extern "C" {
void __tsan_init() { simt::trace::enabled = true; }
void __tsan_read_range(char* at, std::size_t bytes) { note_pieces(at, bytes, false, SIMT_CALLER); }
void __tsan_write_range(char* at, std::size_t bytes) { note_pieces(at, bytes, true, SIMT_CALLER); }
void __tsan_vptr_update(void*, void*) {}
void __tsan_atomic_thread_fence(int) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
SIMT_PLAIN(1) SIMT_PLAIN(2) SIMT_PLAIN(4) SIMT_PLAIN(8) SIMT_PLAIN(16)
SIMT_ATOMIC(8) SIMT_ATOMIC(16) SIMT_ATOMIC(32) SIMT_ATOMIC(64)
}
// clang-format on

// NOLINTEND(bugprone-reserved-identifier)
