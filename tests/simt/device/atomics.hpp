// CUDA's atomics, for the types that CUDA has them for.
#pragma once

#include <concepts>
#include <type_traits>

namespace simt {

template <class T, class... Allowed>
concept OneOf = (std::same_as<T, Allowed> || ...);

template <class T>
concept AtomicBits = OneOf<T, int, unsigned, unsigned long long>;

template <class T>
using Same = std::type_identity_t<T>;

/// Only one thread runs at a time. The built-ins tell the tracer that these accesses are atomic.
template <class T, class Change>
T update_atomically(T* target, Change change) {
  T old;
  __atomic_load(target, &old, __ATOMIC_RELAXED);
  T changed = change(old);
  __atomic_store(target, &changed, __ATOMIC_RELAXED);
  return old;
}

}  // namespace simt

template <simt::OneOf<int, unsigned, unsigned long long, float, double> T>
T atomicAdd(T* target, simt::Same<T> value) {
  return simt::update_atomically(target, [=](T old) -> T {
    // Signed sums wrap on a GPU.
    using Wrapping = std::conditional_t<std::same_as<T, int>, unsigned, T>;
    return static_cast<Wrapping>(old) + static_cast<Wrapping>(value);
  });
}

template <simt::OneOf<int, unsigned> T>
T atomicSub(T* target, simt::Same<T> value) {
  return atomicAdd(target, static_cast<T>(-static_cast<unsigned>(value)));
}

template <simt::OneOf<int, unsigned, long long, unsigned long long> T>
T atomicMin(T* target, simt::Same<T> value) {
  return simt::update_atomically(target, [=](T old) { return value < old ? value : old; });
}

template <simt::OneOf<int, unsigned, long long, unsigned long long> T>
T atomicMax(T* target, simt::Same<T> value) {
  return simt::update_atomically(target, [=](T old) { return value > old ? value : old; });
}

template <simt::OneOf<int, unsigned, unsigned long long, float> T>
T atomicExch(T* target, simt::Same<T> value) {
  return simt::update_atomically(target, [=](T) { return value; });
}

template <simt::AtomicBits T>
T atomicCAS(T* target, simt::Same<T> expected, simt::Same<T> value) {
  return simt::update_atomically(target, [=](T old) { return old == expected ? value : old; });
}

template <simt::AtomicBits T>
T atomicOr(T* target, simt::Same<T> value) {
  return simt::update_atomically(target, [=](T old) { return old | value; });
}

template <simt::AtomicBits T>
T atomicAnd(T* target, simt::Same<T> value) {
  return simt::update_atomically(target, [=](T old) { return old & value; });
}

template <simt::AtomicBits T>
T atomicXor(T* target, simt::Same<T> value) {
  return simt::update_atomically(target, [=](T old) { return old ^ value; });
}

inline unsigned atomicInc(unsigned* target, unsigned last) {
  return simt::update_atomically(target, [=](unsigned old) { return old >= last ? 0 : old + 1; });
}
