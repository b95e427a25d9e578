//! Exact int8 products and reproducible float steps for Neroli.
