//! Field constants of edwards25519 and ristretto255 (RFC 9496, section 4.1), in every lane.

use super::field::Field;

pub const ZERO: Field = Field::constant(0, 0);
pub const ONE: Field = Field::constant(0, 1);
/// 1/2.
pub const HALF: Field =
    Field::constant(0x3fffffffffffffffffffffffffffffff, 0xfffffffffffffffffffffffffffffff7);
/// d = −121665/121666.
pub const D: Field =
    Field::constant(0x52036cee2b6ffe738cc740797779e898, 0x00700a4d4141d8ab75eb4dca135978a3);
/// 2d.
pub const TWICE_D: Field =
    Field::constant(0x2406d9dc56dffce7198e80f2eef3d130, 0x00e0149a8283b156ebd69b9426b2f159);
/// √−1.
pub const SQRT_M1: Field =
    Field::constant(0x2b8324804fc1df0b2b4d00993dfbd7a7, 0x2f431806ad2fe478c4ee1b274a0ea0b0);
/// 1/√(−1 − d).
pub const INVSQRT_A_MINUS_D: Field =
    Field::constant(0x786c8905cfaffca216c27b91fe01d840, 0x9d2f16175a4172be99c8fdaa805d40ea);
