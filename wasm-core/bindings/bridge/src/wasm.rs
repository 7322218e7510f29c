//! The WASM side: coded errors, and the values that napi would make.

use blindtab_group::Coded;
pub use js_sys::{Float64Array, Uint8Array, Uint32Array};
use wasm_bindgen::JsValue;

/// Reaches JavaScript as an `Error` with a `code` property.
pub struct Failure {
    code: &'static str,
    message: String,
}

/// What an export returns if it can fail.
pub type Result<T> = std::result::Result<T, Failure>;

/// An error of the binding's own.
pub fn refusal(code: &'static str, message: String) -> Failure {
    Failure { code, message }
}

impl<E: Coded> From<E> for Failure {
    fn from(error: E) -> Self {
        crate::coded(error)
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        let error = js_sys::Error::new(&failure.message);
        // Setting a property of a fresh Error cannot fail.
        let _ = js_sys::Reflect::set(&error, &"code".into(), &failure.code.into());
        error.into()
    }
}

/// Copies integers out to JavaScript.
pub fn words(values: &[u32]) -> Uint32Array {
    values.into()
}

/// Copies numbers out to JavaScript.
pub fn floats(values: &[f64]) -> Float64Array {
    values.into()
}

/// A plain object with those of these properties that are not null.
pub fn object(properties: &[(&str, JsValue)]) -> JsValue {
    let object = js_sys::Object::new();
    for (name, value) in properties.iter().filter(|(_, value)| !value.is_null()) {
        // Setting a property of a fresh object cannot fail.
        let _ = js_sys::Reflect::set(&object, &(*name).into(), value);
    }
    object.into()
}

/// A value that an export may return.
pub trait ToJs {
    /// The same value as the addon returns.
    fn to_js(self) -> JsValue;
}

macro_rules! as_it_is {
    ($($plain:ty),*) => {$(
        impl ToJs for $plain {
            fn to_js(self) -> JsValue {
                self.into()
            }
        }
    )*};
}
as_it_is!(bool, u8, u16, u32, i32, f64, String, Uint8Array, Uint32Array, Float64Array);

impl<T: ToJs> ToJs for Option<T> {
    fn to_js(self) -> JsValue {
        self.map_or(JsValue::NULL, T::to_js)
    }
}

impl<T: ToJs> ToJs for Vec<T> {
    fn to_js(self) -> JsValue {
        self.into_iter().map(T::to_js).collect::<js_sys::Array>().into()
    }
}
