# Arm NN's neighbours: the dynamic linker, OpenCL and GPU drivers, the kernel and the C++ runtime.
signatures:
  - id: library-missing
    role: failure
    match: ["{name}: cannot open shared object file", 'dlopen failed: library "{name}" not found']
    cause: setup
    title: "the library {name} cannot be found"
    meaning: "The dynamic linker stops before Arm NN sees the model. The file is missing, off the search path, or for another architecture."
    rewrites: [library-path]
  - id: library-mismatch
    role: failure
    match: ["undefined symbol: {name:word}", "version `{name}' not found", "wrong ELF class: {name:word}", "invalid ELF header",
            'cannot locate symbol "{name}"', "Exec format error"]
    cause: setup
    title: "the libraries do not belong together"
    meaning: "The dynamic linker cannot resolve {name}. A library was built for another release, toolchain or architecture."
    rewrites: [match-versions]
  - id: opencl-missing
    role: gpu-missing
    match: ["Can't load lib{}: cannot open shared object file", "Can't load lib", "Couldn't find any OpenCL library",
            "Couldn't find any of the following OpenCL library"]
    cause: driver
    title: "GpuAcc cannot be used: there is no OpenCL library"
    meaning: "Arm NN looks for libOpenCL.so, libGLES_mali.so and libmali.so. Without one it drops GpuAcc and uses the other backends."
    rewrites: [install-opencl]
  - id: opencl-unusable
    role: failure
    match: ["Could not initialize the CL runtime", "CL_PLATFORM_NOT_FOUND_KHR", "CL_DEVICE_NOT_FOUND", "failed to open device file /dev/mali",
            "Failed creating base context during opening of kernel driver"]
    cause: driver
    title: "OpenCL finds no usable GPU"
    meaning: "An OpenCL library is there, but no Mali driver answers behind it, or this user may not open the device."
    rewrites: [install-opencl]
  - id: opencl-error
    role: failure
    match: ["CL error: {name:word}", "CL_OUT_OF_RESOURCES", "CL_OUT_OF_HOST_MEMORY", "CL_BUILD_PROGRAM_FAILURE",
            "CL_MEM_OBJECT_ALLOCATION_FAILURE", "CL_INVALID_WORK_GROUP_SIZE", "instance of 'cl::Error'", "instance of 'cl::BuildError'"]
    cause: driver
    title: "the OpenCL driver reports an error"
    meaning: "The driver could not compile a kernel or find it memory. Compute Library is written for Mali GPUs, and often fails on others."
    rewrites: [check-gpu-driver]
  - id: gpu-driver-aborts
    role: failure
    match: "PVR:(Fatal)"
    cause: driver
    title: "the PowerVR GPU driver aborts"
    meaning: "Arm NN opens OpenCL when it starts, whichever backends were asked for, and GpuAcc is written for Mali GPUs only."
    rewrites: [check-gpu-driver]
  - id: gpu-hangs
    role: warning
    stage: run
    match: ["AS_ACTIVE bit", "soft-reset GPU", "Resetting GPU", "mali {}: GPU Fault", "mali {}: Unhandled Page fault", "Job Hard-Stopped",
            "Flush for GPU page table update did not complete"]
    cause: driver
    title: "the Mali kernel driver reports a stuck or faulting GPU"
    meaning: "The fault is below Arm NN, in the driver or the GPU's clock or power. An inference may hang or give wrong results."
    rewrites: [check-gpu-driver]
  - {id: mali-version, role: info, match: "arm_release_ver", meaning: "The Mali driver announces its version."}
  - id: out-of-memory
    role: crash
    match: ["^Killed$", "Out of memory: Kill", "std::bad_alloc", "oom-kill", "signal SIGKILL"]
    cause: crash
    title: "the process is killed, most likely for lack of memory"
    meaning: "Arm NN copies the weights while it loads, so it needs several times the model's size."
    rewrites: [reduce-memory]
  - id: illegal-instruction
    role: crash
    match: ["Illegal instruction", "SIGILL"]
    cause: crash
    title: "the process dies on an illegal instruction"
    meaning: "A library was built for a newer processor than this one."
    rewrites: [match-versions, backtrace]
  - id: assertion
    role: crash
    match: "Assertion `{reason}' failed"
    cause: crash
    title: "an assertion stops the process"
    meaning: 'The check "{reason}" does not hold. A build without assertions skips it, and may then run or fail later.'
    rewrites: [send-the-model, backtrace]
  - id: segmentation-fault
    role: crash
    match: ["Segmentation fault", "SIGSEGV", "SIGBUS", "^Bus error", "Cause: null pointer dereference"]
    cause: crash
    title: "the process crashes with a memory fault"
    meaning: "The log gives no reason. A common one is a delegate built against another TFLite version than the one that loads it."
    rewrites: [match-versions, backtrace]
  - id: abort
    role: crash
    match: ["^Aborted$", "^Abort$", "Aborted (core dumped)", "SIGABRT", "double free or corruption", "free(): invalid",
            "stack smashing detected", "terminate called"]
    cause: crash
    title: "the process aborts"
    meaning: "The log gives no reason beyond this."
    rewrites: [backtrace]
  - {id: uncaught-exception, role: symptom, match: ["what(): {reason}", "uncaught exception of type {}: {reason}"],
     meaning: "The application does not catch the exception, so the process aborts."}

  # Not a program's: how people label the runs that they paste.
  - {id: run-heading, role: heading, match: ["^{backend:word}:$", "^{backend:word} errors:$", "^{backend:word} output:$"],
     when: {backend: [CpuAcc, GpuAcc, CpuRef]}}
