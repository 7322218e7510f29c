//! The client's side of both modes: hiding inputs, and uncovering their evaluations.

use blindtab_group::codec::Reader;
use curve25519_dalek::Scalar;
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use crate::suite::{self, MAX_LENGTH, Mode, Short};
use crate::{Element, Output, TokenError, within};

/// What a client keeps about one input until the server answers. Its secrets are zeroed on drop.
pub struct Blind {
    input: Zeroizing<Vec<u8>>,
    inverse: Zeroizing<Scalar>,
    element: Element,
}

impl Blind {
    /// The length of a stored blind, besides its input.
    pub const OVERHEAD: usize = 64;

    /// What to send to the server.
    pub fn element(&self) -> Element {
        self.element
    }

    /// The input that is hidden.
    pub fn input(&self) -> &[u8] {
        &self.input
    }

    /// Appends the input, the inverse of the blinding factor, and the element.
    pub fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.input);
        out.extend_from_slice(self.inverse.as_bytes());
        out.extend_from_slice(self.element.as_bytes());
    }

    /// Reads what [`Blind::write`] wrote for an input of `input_length` bytes.
    pub fn read(reader: &mut Reader, input_length: usize) -> Result<Self, TokenError> {
        Ok(Self {
            input: Zeroizing::new(Short::new(reader.bytes(input_length)?)?.bytes().to_vec()),
            inverse: Zeroizing::new(reader.scalar("blind")?),
            element: Element::from_bytes("blinded element", reader.bytes(32)?)?,
        })
    }
}

pub fn blind(
    mode: Mode,
    inputs: &[impl AsRef<[u8]>],
    rng: &mut impl CryptoRng,
) -> Result<Vec<Blind>, TokenError> {
    blind_with(mode, inputs, |_| Scalar::random(rng))
}

/// `factor` gives the blinding factor for each position.
pub fn blind_with(
    mode: Mode,
    inputs: &[impl AsRef<[u8]>],
    factor: impl FnMut(usize) -> Scalar,
) -> Result<Vec<Blind>, TokenError> {
    within("the number of inputs", inputs.len(), 1, MAX_LENGTH)?;
    let inputs: Vec<_> =
        inputs.iter().map(|input| Short::new(input.as_ref())).collect::<Result<_, _>>()?;
    let mut factors: Zeroizing<Vec<_>> = Zeroizing::new((0..inputs.len()).map(factor).collect());
    let elements =
        Element::products(factors.iter().zip(inputs.iter().map(|&input| mode.group(input))));
    Scalar::invert_batch_alloc(&mut factors);
    Ok((inputs.iter().zip(factors.iter()).zip(elements))
        .map(|((input, &inverse), element)| Blind {
            input: Zeroizing::new(input.bytes().to_vec()),
            inverse: Zeroizing::new(inverse),
            element,
        })
        .collect())
}

pub fn elements(blinds: &[Blind]) -> Vec<Element> {
    blinds.iter().map(Blind::element).collect()
}

/// The outputs for evaluations whose proof has been checked.
pub fn unblind(blinds: &[Blind], info: Option<Short>, evaluated: &[Element]) -> Vec<Output> {
    let terms = blinds.iter().zip(evaluated).map(|(blind, own)| (&*blind.inverse, own.point));
    (blinds.iter().zip(Element::products(terms)))
        .map(|(blind, unblinded)| suite::output(&blind.input, info, unblinded.as_bytes()))
        .collect()
}
