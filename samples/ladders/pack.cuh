// Moving 16 bytes with one instruction, as the last step of ladder_reduce does, in an array of any
// length. The array must start on a 16-byte boundary, and `first` must be a multiple of Pack::size.
#pragma once

template <class T>
struct alignas(16) Pack {
  static constexpr int size = 16 / sizeof(T);
  T items[size];

  __device__ T& operator[](int i) { return items[i]; }
  __device__ const T& operator[](int i) const { return items[i]; }
};

// Gives `fill` in place of whatever lies past the array's `count` items.
template <class T, class Index>
__device__ Pack<T> load_pack(const T* array, Index first, Index count, T fill) {
  if (first + Pack<T>::size <= count) return *reinterpret_cast<const Pack<T>*>(array + first);
  Pack<T> pack;
  for (int i = 0; i < Pack<T>::size; ++i) pack[i] = first + i < count ? array[first + i] : fill;
  return pack;
}

template <class T, class Index>
__device__ void store_pack(T* array, Index first, Index count, Pack<T> pack) {
  if (first + Pack<T>::size <= count) {
    *reinterpret_cast<Pack<T>*>(array + first) = pack;
    return;
  }
  for (int i = 0; i < Pack<T>::size; ++i) {
    if (first + i < count) array[first + i] = pack[i];
  }
}
