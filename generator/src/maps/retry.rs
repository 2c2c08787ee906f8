//! Repeats a random construction until it gives a valid result.

use crate::inputs::RequestError;

/// A random grid is refused only when its ends overlap, at worst about two times in three.
const MAX_ATTEMPTS: usize = 256;

/// The first map that `attempt` gives.
pub(crate) fn first_valid<T>(mut attempt: impl FnMut() -> Option<T>) -> Result<T, RequestError> {
    (0..MAX_ATTEMPTS)
        .find_map(|_| attempt())
        .ok_or_else(|| RequestError("no valid map came of this seed; try another".to_owned()))
}
