//! The choice of an instruction set.

#[cfg(target_arch = "aarch64")]
use std::arch::is_aarch64_feature_detected;
use std::fmt;

use crate::isa::Isa;

/// An instruction set that this CPU has. No other can be built, which is what makes running it safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(InstructionSet);

/// A kernel was asked for that is unknown, or that this CPU cannot run.
#[derive(Debug, thiserror::Error)]
#[error("this CPU has no kernel \"{name}\"; choose one of: {}", available.join(", "))]
pub struct KernelError {
    name: String,
    available: Vec<&'static str>,
}

/// Work that is written once and compiled for each instruction set.
///
/// `run` and all that it calls must be `#[inline(always)]`, or they are compiled without the instruction set.
pub(crate) trait Operation {
    type Output;

    fn run<I: Isa>(self) -> Self::Output;
}

macro_rules! define_kinds {
    (() $($(#[$only:meta])? $kind:ident $name:literal $detect:ident [$($feature:tt),*];)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum InstructionSet {
            Scalar,
            $($(#[$only])? $kind,)*
        }

        impl Kernel {
            /// The kernels that this CPU can run, slowest first.
            pub fn available() -> Vec<Self> {
                #[allow(unused_mut, reason = "some targets have the scalar kernel alone")]
                let mut kernels = vec![Self::SCALAR];
                $($(#[$only])? if $($detect!($feature))&&* {
                    kernels.push(Self(InstructionSet::$kind));
                })*
                kernels
            }

            /// The name that [`Kernel::named`] takes.
            pub fn name(self) -> &'static str {
                match self.0 {
                    InstructionSet::Scalar => "scalar",
                    $($(#[$only])? InstructionSet::$kind => $name,)*
                }
            }

            pub(crate) fn kind(self) -> InstructionSet {
                self.0
            }
        }
    };
}

/// Runs an [`Operation`] on a kernel. Its functions are defined where it is used, so a profile names each after both.
macro_rules! run {
    ($kernel:expr, $operation:expr) => {
        kernels!(run_kind, $kernel, $operation)
    };
}

macro_rules! run_kind {
    (($kernel:expr, $operation:expr)
     $($(#[$only:meta])? $kind:ident $name:literal $detect:ident [$($feature:tt),*];)*) => {{
        let operation = $operation;
        match $kernel.kind() {
            $crate::kernel::InstructionSet::Scalar => {
                #[cfg_attr(target_arch = "wasm32", inline(never))]
                fn scalar<O: $crate::kernel::Operation>(operation: O) -> O::Output {
                    operation.run::<$crate::isa::Scalar>()
                }
                scalar(operation)
            }
            $($(#[$only])? $crate::kernel::InstructionSet::$kind => {
                $(#[target_feature(enable = $feature)])*
                // Apart, the copies that are the same for several kernels are merged.
                #[cfg_attr(target_arch = "wasm32", inline(never))]
                #[allow(non_snake_case, reason = "it is named after its kernel")]
                fn $kind<O: $crate::kernel::Operation>(operation: O) -> O::Output {
                    operation.run::<$crate::isa::$kind>()
                }
                #[allow(unused_unsafe, reason = "WebAssembly's features are safe to use")]
                // SAFETY: `available` built this kernel after it detected these same features.
                unsafe { $kind(operation) }
            })*
        }
    }};
}

/// A WebAssembly module cannot ask: an engine that lacks a feature refuses to load it.
#[allow(unused_macros, reason = "other targets detect their features")]
macro_rules! compiled_in {
    ($feature:tt) => {
        cfg!(target_feature = $feature)
    };
}

/// Hands the table of kernels to the macro `$user`. Later lines are preferred.
macro_rules! kernels {
    ($user:ident $(, $argument:expr)*) => { $user! {
        ($($argument),*)
        #[cfg(target_arch = "x86_64")] Ssse3 "ssse3" is_x86_feature_detected ["ssse3"];
        #[cfg(target_arch = "x86_64")] Avx2 "avx2" is_x86_feature_detected ["avx2"];
        #[cfg(target_arch = "x86_64")] AvxVnni "avx-vnni" is_x86_feature_detected ["avx2", "avxvnni"];
        #[cfg(target_arch = "x86_64")] Avx512Vnni256 "avx512-vnni-256" is_x86_feature_detected ["avx512vl", "avx512vnni"];
        #[cfg(target_arch = "x86_64")] Avx512Vnni "avx512-vnni" is_x86_feature_detected ["avx512dq", "avx512vl", "avx512vnni", "avx512vbmi2", "popcnt"];
        #[cfg(target_arch = "aarch64")] Neon "neon" is_aarch64_feature_detected ["neon"];
        #[cfg(target_arch = "aarch64")] NeonDot "neon-dot" is_aarch64_feature_detected ["neon", "dotprod"];
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128", not(target_feature = "relaxed-simd")))] Simd128 "simd128" compiled_in ["simd128"];
        #[cfg(target_feature = "relaxed-simd")] RelaxedPairs "relaxed-pairs" compiled_in ["relaxed-simd"];
        #[cfg(target_feature = "relaxed-simd")] RelaxedUnsigned "relaxed-unsigned" compiled_in ["relaxed-simd"];
        #[cfg(target_feature = "relaxed-simd")] RelaxedSigned "relaxed-signed" compiled_in ["relaxed-simd"];
    } };
}

kernels!(define_kinds);

impl Kernel {
    /// The plain reference, which every other kernel must equal.
    pub const SCALAR: Self = Self(InstructionSet::Scalar);

    /// The kernel of this name, in any letter case and with or without its hyphens.
    pub fn named(name: &str) -> Result<Self, KernelError> {
        let plain = |name: &str| name.trim().replace(['-', '_'], "").to_ascii_lowercase();
        let available = Self::available();
        available
            .iter()
            .copied()
            .find(|kernel| plain(kernel.name()) == plain(name))
            .ok_or_else(|| KernelError {
                name: name.to_owned(),
                available: available.iter().map(|kernel| kernel.name()).collect(),
            })
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
