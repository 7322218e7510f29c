//! `#[export]` writes an item twice, for napi and for wasm-bindgen, so that the addon and the WASM
//! module have one source and one API. `blindtab-bridge` lists the types that may cross.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Block, Ident, ImplItem, Item, ItemImpl, ItemStruct, ReturnType, Signature, parse_quote};

/// Exports a function, a struct as a class, or the `pub` functions of an `impl` as its methods, of
/// which `new` is the constructor. `#[export(object)]` exports a struct as a plain object.
#[proc_macro_attribute]
pub fn export(
    arguments: proc_macro::TokenStream,
    input: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    let is_object = arguments.to_string() == "object";
    let (node, wasm) = match syn::parse_macro_input!(input as Item) {
        Item::Fn(mut function) => {
            let node = quote!(#[napi_derive::napi] #function);
            let name = camel_case(&function.sig.ident);
            convert_result(&mut function.sig, &mut function.block);
            (node, quote!(#[wasm_bindgen::prelude::wasm_bindgen(js_name = #name)] #function))
        }
        Item::Struct(record) if is_object => {
            let name = &record.ident;
            let properties = record.fields.iter().flat_map(|field| &field.ident).map(|field| {
                let key = camel_case(field);
                quote!((#key, blindtab_bridge::ToJs::to_js(self.#field)))
            });
            let conversion = to_js(name, quote!(blindtab_bridge::object(&[#(#properties),*])));
            (quote!(#[napi_derive::napi(object)] #record), quote!(#record #conversion))
        }
        Item::Struct(class) => (quote!(#[napi_derive::napi] #class), wasm_class(&class)),
        Item::Impl(methods) => (node_methods(methods.clone()), wasm_methods(methods)),
        other => return syn::Error::new_spanned(other, "cannot export").to_compile_error().into(),
    };
    quote!(#[cfg(not(target_arch = "wasm32"))] #node #[cfg(target_arch = "wasm32")] #wasm).into()
}

fn wasm_class(class: &ItemStruct) -> TokenStream {
    let conversion = to_js(&class.ident, quote!(self.into()));
    quote!(#[wasm_bindgen::prelude::wasm_bindgen] #class #conversion)
}

fn to_js(name: &Ident, body: TokenStream) -> TokenStream {
    quote! {
        #[cfg(target_arch = "wasm32")]
        impl blindtab_bridge::ToJs for #name {
            fn to_js(self) -> wasm_bindgen::JsValue { #body }
        }
    }
}

fn public_methods(methods: &mut ItemImpl) -> impl Iterator<Item = &mut syn::ImplItemFn> {
    methods.items.iter_mut().filter_map(|item| match item {
        ImplItem::Fn(method) if matches!(method.vis, syn::Visibility::Public(_)) => Some(method),
        _ => None,
    })
}

fn node_methods(mut methods: ItemImpl) -> TokenStream {
    for method in public_methods(&mut methods) {
        let is_constructor = method.sig.ident == "new";
        method.attrs.push(if is_constructor {
            parse_quote!(#[napi(constructor)])
        } else {
            parse_quote!(#[napi])
        });
    }
    quote!(#[napi_derive::napi] #methods)
}

fn wasm_methods(mut methods: ItemImpl) -> TokenStream {
    for method in public_methods(&mut methods) {
        if method.sig.ident == "new" {
            method.attrs.push(parse_quote!(#[wasm_bindgen(constructor)]));
        } else {
            let name = camel_case(&method.sig.ident);
            method.attrs.push(parse_quote!(#[wasm_bindgen(js_name = #name)]));
            convert_result(&mut method.sig, &mut method.block);
        }
    }
    quote!(#[wasm_bindgen::prelude::wasm_bindgen] #methods)
}

/// wasm-bindgen has no plain objects, and its lists and options differ from napi's. So any result
/// but the simplest goes through `ToJs`, which makes the value that napi would.
fn convert_result(signature: &mut Signature, body: &mut Block) {
    let ReturnType::Type(_, result) = &signature.output else { return };
    let written = result.to_token_stream().to_string().replace(' ', "");
    let fallible = written.strip_prefix("Result<").and_then(|rest| rest.strip_suffix('>'));
    if ["()", "bool", "u32", "f64", "String", "Uint8Array"].contains(&fallible.unwrap_or(&written))
    {
        return;
    }
    let value = quote!((move || -> #result #body)());
    let value = if fallible.is_some() { quote!(#value?) } else { value };
    *body = parse_quote!({ Ok(blindtab_bridge::ToJs::to_js(#value)) });
    signature.output = parse_quote!(-> blindtab_bridge::Result<wasm_bindgen::JsValue>);
}

fn camel_case(name: &Ident) -> String {
    let name = name.to_string();
    let mut words = name.split('_');
    let mut camel = words.next().unwrap_or_default().to_owned();
    for word in words {
        let mut letters = word.chars();
        camel.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        camel.extend(letters);
    }
    camel
}
