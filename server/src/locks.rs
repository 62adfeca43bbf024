//! Locks that a panic does not poison.

/// Every lock here guards data that is whole between statements, so a panic poisons nothing.
pub(crate) fn lock<T: ?Sized>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
