//! Small seeded models in the real file formats, for Neroli's tests.
