//! The float steps. Each is written once over `Vector`, so its order of operations is the same on every CPU.

/// Defines a method of `Kernel` whose body is compiled for each instruction set, with `$vector` as its lanes.
macro_rules! operation {
    ($(#[$doc:meta])* $visibility:vis fn $name:ident<$vector:ident>($($argument:ident: $type:ty),*) -> $output:ty $body:block) => {
        impl $crate::kernel::Kernel {
            $(#[$doc])*
            $visibility fn $name<'a>(self, $($argument: $type),*) -> $output {
                struct Call<'a> {
                    $($argument: $type),*
                }

                #[inline(always)]
                fn body<'a, $vector: $crate::vector::Vector>(Call { $($argument),* }: Call<'a>) -> $output $body

                impl $crate::kernel::Operation for Call<'_> {
                    type Output = $output;

                    #[inline(always)]
                    fn run<I: $crate::isa::Isa>(self) -> $output {
                        body::<I::Vector>(self)
                    }
                }

                run!(self, Call { $($argument),* })
            }
        }
    };
}

mod activation;
mod attention;
mod exp;
mod matrix;
mod norm;
mod past;
mod ranking;
mod softmax;
mod weighted_sum;

pub use activation::Activation;
pub use attention::{AttentionScratch, KeyValues};
pub use matrix::{FloatMatrix, FloatTable};
pub use ranking::Ranking;
