// Checks the arrays that Python hands over through DLPack, and passes on their pointers.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "calls.h"

namespace nb = nanobind;

namespace {

// With no constraints. Given some, nanobind would copy an array to fit them, or refuse it without
// saying which one failed.
using Input = nb::ndarray<nb::ro>;
using Output = nb::ndarray<nb::c_contig, nb::device::cuda>;
using Result = nb::ndarray<nb::array_api>;

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

std::string dtype_name(const nb::dlpack::dtype& dtype) {
  const char* const kinds[] = {"int", "uint", "float", "handle", "bfloat", "complex"};
  if (dtype.code == static_cast<std::uint8_t>(nb::dlpack::dtype_code::Bool)) return "bool";
  return (dtype.code < std::size(kinds) ? kinds[dtype.code] : "float") + std::to_string(dtype.bits);
}

const Calls& calls_for(const Input& keys) {
  const std::string dtype = dtype_name(keys.dtype());
  const auto found = calls_by_dtype().find(dtype);
  if (found != calls_by_dtype().end()) return found->second;
  std::string message = "the dtype is " + dtype + ", but it must be one of:";
  for (const auto& each : calls_by_dtype()) message += ' ' + each.first;
  throw nb::type_error(message.c_str());
}

Job job_for(const Input& keys, std::optional<std::int64_t> k, bool descending) {
  if (keys.ndim() == 0) throw std::invalid_argument("the array has no axis to work along");
  std::int64_t packed = 1;
  for (std::size_t axis = keys.ndim(); keys.size() > 0 && axis-- > 0;
       packed *= keys.shape_ptr()[axis]) {
    if (keys.shape(axis) == 1 || keys.stride(axis) == packed) continue;
    throw std::invalid_argument("the stride of axis " + std::to_string(axis) + " is " +
                                std::to_string(keys.stride(axis)) + " items, but it must be " +
                                std::to_string(packed) + "; make the array contiguous");
  }
  const std::int64_t length = keys.shape_ptr()[keys.ndim() - 1];
  if (k && (*k < 0 || *k > length)) {
    throw std::invalid_argument("k is " + std::to_string(*k) + ", but it must be from 0 to " +
                                std::to_string(length) + ", the length of the last axis");
  }
  if (keys.device_type() != nb::device::cuda::value) {
    const std::string device = keys.device_type() == nb::device::cpu::value
                                   ? "the CPU"
                                   : "of DLPack's type " + std::to_string(keys.device_type());
    throw std::invalid_argument("the array's device is " + device + ", but it must be a CUDA GPU");
  }
  return {keys.data(), length == 0 ? 0 : keys.size() / length, static_cast<std::uint64_t>(length),
          k, descending};
}

// The frameworks' calls after ours must find the GPU that they left current.
class OnDevice {
 public:
  explicit OnDevice(int device) {
    check(cudaGetDevice(&previous_));
    check(cudaSetDevice(device));
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() { cudaSetDevice(previous_); }

 private:
  int previous_ = 0;
};

// One checked call. It keeps the keys alive.
class Plan {
 public:
  Plan(const Input& keys, std::optional<std::int64_t> k, bool descending)
      : keys_(keys), calls_(calls_for(keys)), job_(job_for(keys, k, descending)) {}

  [[nodiscard]] std::size_t scratch_bytes() const { return calls_.scratch_bytes(job_); }

  void enqueue(const Output& sorted, const Output& indices, const Output& scratch,
               std::uintptr_t stream) const {
    const std::size_t slots = job_.rows * job_.k.value_or(job_.length);
    if (sorted.nbytes() != slots * keys_.itemsize() ||
        indices.nbytes() != slots * sizeof(std::int64_t)) {
      throw std::invalid_argument("the outputs have the wrong size");
    }
    const OnDevice on(keys_.device_id());
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Python has a stream as a number.
    auto* const handle = reinterpret_cast<cudaStream_t>(stream);
    check(calls_.enqueue(job_, {sorted.data(), indices.data(), scratch.data(), scratch.nbytes()},
                         handle));
  }

  // For a framework that lends neither a stream nor memory.
  [[nodiscard]] nb::tuple run(const std::vector<std::size_t>& shape) const {
    const OnDevice on(keys_.device_id());
    const Result sorted = allocate(shape, keys_.dtype());
    const Result indices = allocate(shape, nb::dtype<std::int64_t>());
    const Result scratch = allocate({scratch_bytes()}, nb::dtype<std::uint8_t>());
    enqueue(Output(sorted), Output(indices), Output(scratch), 0);
    check(cudaStreamSynchronize(nullptr));
    return nb::make_tuple(sorted, indices);
  }

 private:
  [[nodiscard]] Result allocate(const std::vector<std::size_t>& shape,
                                nb::dlpack::dtype dtype) const {
    std::size_t bytes = dtype.bits / 8;
    for (const std::size_t extent : shape) bytes *= extent;
    void* memory = nullptr;
    check(cudaMalloc(&memory, std::max<std::size_t>(bytes, 1)));
    const nb::capsule owner(memory, [](void* owned) noexcept { cudaFree(owned); });
    return {memory,
            shape.size(),
            shape.data(),
            owner,
            nullptr,
            dtype,
            nb::device::cuda::value,
            keys_.device_id()};
  }

  Input keys_;
  Calls calls_;
  Job job_;
};

}  // namespace

// NOLINTBEGIN(performance-unnecessary-value-param): the macro declares `module`.
NB_MODULE(_native, module) {
  nb::class_<Plan>(module, "Plan")
      .def(nb::init<const Input&, std::optional<std::int64_t>, bool>(), nb::arg("keys").noconvert(),
           nb::arg("k").none(), nb::arg("descending"))
      .def("scratch_bytes", &Plan::scratch_bytes)
      .def("run", &Plan::run)
      .def("enqueue", &Plan::enqueue, nb::arg().noconvert(), nb::arg().noconvert(),
           nb::arg().noconvert(), nb::arg());
}
// NOLINTEND(performance-unnecessary-value-param)
