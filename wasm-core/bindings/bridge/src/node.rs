//! The Node side: coded errors, and work off the event loop.

use std::panic::{AssertUnwindSafe, catch_unwind};

use napi::bindgen_prelude::{AsyncTask, ToNapiValue, TypeName};
pub use napi::bindgen_prelude::{Float64Array, Uint8Array, Uint32Array};
use napi::{Env, JsError, Task};

/// Reaches JavaScript as an `Error` with a `code` property.
pub type Failure = napi::Error<&'static str>;

/// What an export returns if it can fail.
pub type Result<T> = napi::Result<T, &'static str>;

/// An error of the binding's own.
pub fn refusal(code: &'static str, message: String) -> Failure {
    napi::Error::new(code, message)
}

/// Copies integers out to JavaScript.
pub fn words(values: &[u32]) -> Uint32Array {
    Uint32Array::new(values.to_vec())
}

/// Copies numbers out to JavaScript.
pub fn floats(values: &[f64]) -> Float64Array {
    Float64Array::new(values.to_vec())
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
