//! The ride core for Node and for browsers. Every party's state crosses as bytes that it can save.

pub mod channel;
pub mod city;
pub mod matching;
pub mod pass;
