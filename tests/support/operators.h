// Operators for the algorithms under test, and for their references.
#pragma once

#include "support/host_device.h"

namespace support {

// Unlike std::plus, these serve on the device too.
struct Plus {
  template <class T>
  HOST_DEVICE T operator()(const T& a, const T& b) const {
    return static_cast<T>(a + b);
  }
};

struct Less {
  template <class T>
  HOST_DEVICE bool operator()(const T& a, const T& b) const {
    return a < b;
  }
};

struct Greater {
  template <class T>
  HOST_DEVICE bool operator()(const T& a, const T& b) const {
    return a > b;
  }
};

struct Equal {
  template <class T>
  HOST_DEVICE bool operator()(const T& a, const T& b) const {
    return a == b;
  }
};

// Keeps the better of two values.
template <class Better>
struct Best {
  template <class T>
  HOST_DEVICE T operator()(const T& a, const T& b) const {
    return Better{}(b, a) ? b : a;
  }
};

}  // namespace support
