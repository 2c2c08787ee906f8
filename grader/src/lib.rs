//! A judge for competitive programming.
