//! What every export needs: coded errors, work off the event loop, and the system's randomness.

use std::panic::{AssertUnwindSafe, catch_unwind};

use blindtab_group::Coded;
use getrandom::SysRng;
use napi::bindgen_prelude::{AsyncTask, ToNapiValue, TypeName};
use napi::{Env, JsError, Task};
use rand_core::UnwrapErr;

/// Its error reaches JavaScript as an `Error` with a `code` property.
pub type Result<T> = napi::Result<T, &'static str>;

/// Carries a crate's error across, for `map_err`.
pub fn coded(error: impl Coded) -> napi::Error<&'static str> {
    napi::Error::new(error.code(), error.to_string())
}

/// The operating system's generator.
pub fn rng() -> UnwrapErr<SysRng> {
    UnwrapErr(SysRng)
}

/// Runs `work` on Node's thread pool. State the promise's type with `ts_return_type`.
pub fn in_background<T: ToNapiValue + TypeName + Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> AsyncTask<Background<T>> {
    AsyncTask::new(Background(Some(Box::new(work))))
}

/// Work that has not run yet.
pub struct Background<T>(Option<Box<dyn FnOnce() -> Result<T> + Send>>);

impl<T: ToNapiValue + TypeName + Send + 'static> Task for Background<T> {
    type Output = Result<T>;
    type JsValue = T;

    fn compute(&mut self) -> napi::Result<Self::Output> {
        let work = self.0.take().expect("Node runs a task once");
        // A panic that left this function would abort the whole process.
        Ok(catch_unwind(AssertUnwindSafe(work))
            .unwrap_or_else(|_| Err(napi::Error::new("internal", "the core panicked"))))
    }

    fn resolve(&mut self, env: Env, output: Self::Output) -> napi::Result<T> {
        output.map_err(|error| JsError::from(error).into_unknown(env).into())
    }
}
