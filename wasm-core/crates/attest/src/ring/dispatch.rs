//! Compiles a loop once for each kind of processor, and runs the best.

/// `work` is told whether multiply-add is one instruction. Mark it `#[inline(always)]`, so that it
/// is compiled with the features of each caller.
#[allow(unsafe_code)]
#[inline(always)]
pub fn vectorised<R>(work: impl FnOnce(bool) -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
        #[target_feature(enable = "avx2,fma")]
        fn with_avx2<R>(work: impl FnOnce(bool) -> R) -> R {
            work(true)
        }
        // SAFETY: the processor has both features that the function is compiled for.
        return unsafe { with_avx2(work) };
    }
    work(cfg!(target_arch = "aarch64"))
}
