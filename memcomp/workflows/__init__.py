"""The use cases: each one drives readers, the compiler, a store and a runner."""
