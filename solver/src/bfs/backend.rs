//! Chooses the instructions that vector code runs on.

use super::plane::Block;
use super::vector::VectorJob;

/// The instructions that a [`VectorJob`] runs on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(super::avx2::Avx2Token),
}

impl Backend {
    /// The fastest that this processor has.
    pub(crate) fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = super::avx2::Avx2Token::new() {
            return Self::Avx2(avx2);
        }
        Self::Portable
    }

    pub(crate) fn run<J: VectorJob>(self, job: J) -> J::Output {
        match self {
            Self::Portable => job.run::<Block>(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.run(job),
        }
    }
}
