// From sm_80. wgmma needs sm_90a, and the host code refuses it elsewhere.
#pragma once

namespace tilesweep::device::conv {

TS_DEVICE u32 shared_address(const void* pointer) {
  return static_cast<u32>(__cvta_generic_to_shared(pointer));
}

#define TS_COPY(kind, bytes)                                                  \
  asm volatile("cp.async." kind ".shared.global.L2::128B [%0], [%1], " #bytes \
               ", %2;" ::"r"(shared_address(shared)),                         \
               "l"(__cvta_generic_to_global(global)), "r"(valid ? bytes : 0))

TS_DEVICE void copy_or_zero(int bytes, u8* shared, const u8* global, bool valid) {
  if (bytes == 2) *reinterpret_cast<u16*>(shared) = valid ? __ldg(reinterpret_cast<const u16*>(global)) : 0;
  if (bytes == 4) TS_COPY("ca", 4);
  if (bytes == 8) TS_COPY("ca", 8);
  if (bytes == 16) TS_COPY("cg", 16);
}

TS_DEVICE void close_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }

TS_DEVICE void make_signals(u8* signals, int count) {
#if __CUDA_ARCH__ >= 900
  if (unit_index() < count) {
    asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(shared_address(signals + 8 * unit_index()))
                 : "memory");
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  }
  barrier();
#endif
}

TS_DEVICE void copy_block(u8* shared, const u8* global, int bytes, u8* signal) {
#if __CUDA_ARCH__ >= 900
  if (unit_index() != 0) return;
  asm volatile(
      "mbarrier.arrive.expect_tx.shared.b64 _, [%3], %2;\n"
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(
          shared_address(shared)),
      "l"(__cvta_generic_to_global(global)), "r"(bytes), "r"(shared_address(signal))
      : "memory");
#else
  for (int i = unit_index() * 16; i < bytes; i += unit_count() * 16)
    copy_or_zero(16, shared + i, global + i, true);
#endif
}

TS_DEVICE void await_batch(int pending, u8* signal, int parity) {
  if (pending == 0) {
    asm volatile("cp.async.wait_group 0;" ::: "memory");
  } else if (pending == 1) {
    asm volatile("cp.async.wait_group 1;" ::: "memory");
  } else {
    asm volatile("cp.async.wait_group 2;" ::: "memory");
  }
#if __CUDA_ARCH__ >= 900
  u32 done = 0;
  while (done == 0) {
    asm volatile("{.reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p;}"
                 : "=r"(done)
                 : "r"(shared_address(signal)), "r"(parity)
                 : "memory");
  }
#endif
}

/// The next kernel may start. It still waits for this one's results in await_inputs().
TS_DEVICE void admit_next_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

#define TS_LOAD_FRAGMENT(kind)                                                            \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4" kind ".shared.b16 {%0, %1, %2, %3}, [%4];" \
               : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3])                           \
               : "r"(shared_address(row))                                                 \
               : "memory")

TS_DEVICE void load_fragment(bool transposed, const u8* row, u32* a) {
  if (transposed) TS_LOAD_FRAGMENT(".trans");
  if (!transposed) TS_LOAD_FRAGMENT("");
}

#define TS_SUMS4(i) "+f"(sums[i]), "+f"(sums[(i) + 1]), "+f"(sums[(i) + 2]), "+f"(sums[(i) + 3])
#define TS_SUMS8(i) TS_SUMS4(i), TS_SUMS4((i) + 4)
#define TS_SUMS16(i) TS_SUMS8(i), TS_SUMS8((i) + 8)
#define TS_SUMS32(i) TS_SUMS16(i), TS_SUMS16((i) + 16)
#define TS_FRAGMENT "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3])

#define TS_MMA(depth, type)                                             \
  asm("mma.sync.aligned.m16n8" depth ".row.col.f32." type "." type      \
      ".f32 "                                                           \
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
      : TS_SUMS4(4 * j)                                                 \
      : TS_FRAGMENT, "r"(words[32 * j]), "r"(words[32 * j + 4 * columns]))

TS_DEVICE void mma(int dtype, int columns, const u32* a, const u8* b, float* sums) {
  const u32* words = reinterpret_cast<const u32*>(b) + unit_index() % 32;
  TS_UNROLL
  for (int j = 0; j < columns / 8; ++j) {
    if (dtype == f32) TS_MMA("k8", "tf32");
    if (dtype == f16) TS_MMA("k16", "f16");
    if (dtype == bf16) TS_MMA("k16", "bf16");
  }
}

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

TS_DEVICE void open_wgmma() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
TS_DEVICE void close_wgmma() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }
template <int pending>
TS_DEVICE void await_wgmma() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(pending) : "memory");
}

#define TS_WGMMA_OF(shape, type, operands, ...)                                                 \
  asm volatile("wgmma.mma_async.sync.aligned.m64n" shape ".f32." type "." type " " operands ";" \
               : __VA_ARGS__                                                                    \
               : TS_FRAGMENT, "l"(descriptor))
#define TS_WGMMA(n, operands, ...)                                                                      \
  if (columns == n && dtype == f32) TS_WGMMA_OF(#n "k8", "tf32", operands ", 1, 1, 1", __VA_ARGS__);    \
  if (columns == n && dtype == f16) TS_WGMMA_OF(#n "k16", "f16", operands ", 1, 1, 1, 0", __VA_ARGS__); \
  if (columns == n && dtype == bf16) TS_WGMMA_OF(#n "k16", "bf16", operands ", 1, 1, 1, 0", __VA_ARGS__)
#define TS_NAMES8 "{%0, %1, %2, %3, %4, %5, %6, %7"
#define TS_NAMES16 TS_NAMES8 ", %8, %9, %10, %11, %12, %13, %14, %15"
#define TS_NAMES32 \
  TS_NAMES16 ", %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define TS_NAMES48 \
  TS_NAMES32 ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47"
#define TS_NAMES64 \
  TS_NAMES48 ", %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"

TS_DEVICE void wgmma(int dtype, int columns, const u32* a, const u8* b, int offset, float* sums) {
  // No swizzle. In 16 bytes: the address, the step to the next unit of depth, and to the next 8 columns.
  const u64 descriptor = (((shared_address(b) & 0x3ffff) >> 4) + (offset / 16 + (columns << 16))) | u64{8}
                                                                                                        << 32;
  TS_WGMMA(8, "{%0, %1, %2, %3}, {%4, %5, %6, %7}, %8", TS_SUMS4(0));
  TS_WGMMA(16, TS_NAMES8 "}, {%8, %9, %10, %11}, %12", TS_SUMS8(0));
  TS_WGMMA(32, TS_NAMES16 "}, {%16, %17, %18, %19}, %20", TS_SUMS16(0));
  TS_WGMMA(64, TS_NAMES32 "}, {%32, %33, %34, %35}, %36", TS_SUMS32(0));
  TS_WGMMA(128, TS_NAMES64 "}, {%64, %65, %66, %67}, %68", TS_SUMS32(0), TS_SUMS32(32));
}

#else

TS_DEVICE void open_wgmma() {}
TS_DEVICE void close_wgmma() {}
template <int pending>
TS_DEVICE void await_wgmma() {}
TS_DEVICE void wgmma(int, int, const u32*, const u8*, int, float*) { __trap(); }

#endif

/// Keeps the compiler from moving a use of a sum across the wait for the instruction that writes it.
TS_DEVICE void pin(float& sum) { asm volatile("" : "+f"(sum)::"memory"); }

}  // namespace tilesweep::device::conv
