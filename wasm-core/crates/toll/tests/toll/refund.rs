//! A month from issue to refund.

use blindtab_toll::refund::{self, Item};
use blindtab_toll::{Scheme, Suite};

use crate::support::{NOON, Operator, SCHEMES, north};

fn read<'a>(operator: &Operator, account: &str, items: &'a [Vec<u8>]) -> Vec<Item<'a>> {
    items.iter().map(|item| Item::from_bytes(&operator.key, account, item).unwrap()).collect()
}

#[test]
fn a_driver_buys_three_tokens_spends_one_and_returns_two() {
    for (scheme, suite) in SCHEMES.into_iter().flat_map(|one| Suite::ALL.map(|suite| (one, suite)))
    {
        let operator = Operator::new(scheme, suite);
        let car = operator.car("A", 3);

        let sent = car.frame(0, NOON + 5, north(0.0));
        let heard = operator.hear(&sent.to_bytes(), NOON + 6, north(30.0)).unwrap();
        assert_eq!(heard, sent);

        let returned = car.refund([1, 2]);
        let items = read(&operator, "A", &returned);
        assert_eq!(refund::check(&operator.verifier(), &items).unwrap(), [true; 2]);
        assert!(items.iter().all(|item| !item.was_spent_in(&heard)));

        let stolen = read(&operator, "B", &returned);
        assert_eq!(refund::check(&operator.verifier(), &stolen).unwrap(), [false; 2]);
    }
}

#[test]
fn returning_a_spent_token_leaves_evidence() {
    for scheme in SCHEMES {
        let operator = Operator::new(scheme, Suite::Voprf);
        let (car, key) = (operator.car("A", 2), &operator.key);
        let frame = car.frame(0, NOON, north(0.0));
        let returned = [car.refund([0]), car.refund([1])].concat();
        let items = read(&operator, "A", &returned);
        assert!(items[0].was_spent_in(&frame));
        assert_eq!(items[0].unpack_frame(key, &frame.pack()), Ok(Some(frame.clone())));
        assert_eq!(items[1].unpack_frame(key, &frame.pack()), Ok(None));
        let mut other = returned[0].clone();
        other[0] ^= 1;
        let other = Item::from_bytes(key, "A", &other).unwrap();
        assert_eq!(other.unpack_frame(key, &frame.pack()), Ok(None));

        let mut unsigned = frame.to_bytes();
        *unsigned.last_mut().unwrap() ^= 1;
        let unsigned = blindtab_toll::frame::Frame::from_bytes(key, &unsigned).unwrap();
        assert!(!items[0].was_spent_in(&unsigned));
    }
}

#[test]
fn the_order_of_items_says_nothing_of_their_slots() {
    let operator = Operator::new(Scheme::Timed, Suite::Voprf);
    let car = operator.car("A", 20);
    let returned = car.refund(0..20);
    assert_eq!(returned, car.refund((0..20).rev()));
    assert!(read(&operator, "A", &returned).iter().map(Item::id).is_sorted());
}
