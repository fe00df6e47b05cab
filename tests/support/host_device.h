// Lets a plain C++ compiler read code that is marked for both the host and the device.
#pragma once

#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif
