//! A walk over every value and address in a profile.

use super::address::Address;
use super::boxes::{Area, Boxes, Extent};
use super::document::Document;
use super::error::Key;
use super::level::{Map, ZoneTable};
use super::probe::Outcome;
use super::roster::Live;
use super::schema::{Kind, Pair};
use super::value::{Amount, Value};

/// Whose value it is, which says how many there are of it and when it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Game,
    Camera,
    /// Each member of the entity table with this index.
    Entity(usize),
    Zone(usize),
}

/// What the walk comes to. A value comes before its own addresses and amounts.
pub(crate) enum Item<'a> {
    Value(&'a mut Value, Owner),
    /// The address of data. Only one with a member to read may be counted from it.
    Address(&'a mut Address, Owner),
    /// The address of an instruction.
    Code(&'a mut Address),
}

impl Document {
    /// Visits all but the level. Released histories depend on this order.
    pub fn visit_actors(&mut self, visit: &mut dyn FnMut(&Key, Item<'_>)) {
        let mut walk = Walk {
            visit,
            owner: Owner::Game,
        };
        walk.values(Key::root("when").field("ram"), &mut self.when.ram.0);
        let (key, camera) = (Key::root("camera"), &mut self.camera);
        walk.of(Owner::Camera)
            .values(key.field("x"), camera.x.as_mut_slice());
        walk.values(key.field("y"), camera.y.as_mut_slice());
        walk.code(key.field("sample_at"), camera.sample_at.as_mut_slice());
        for (index, (key, kind)) in Key::root("entity")
            .each(self.entities.0.iter_mut())
            .enumerate()
        {
            walk.entity(&key, index, kind);
        }
        for (key, pair) in Key::root("pair").each(self.pairs.0.iter_mut()) {
            walk.pair(&key, pair);
        }
        let key = Key::root("timing").field("sample_at");
        walk.code(key, self.timing.sample_at.as_mut_slice());
        for (key, probe) in Key::root("probe").each(self.probes.0.iter_mut()) {
            walk.of(Owner::Game)
                .values(key.field("when"), &mut probe.when.0);
            if let Some(Outcome::Memory(test)) = &mut probe.result {
                walk.value(&key.field("result"), test);
            }
            walk.code(
                key.field("routine"),
                std::slice::from_mut(&mut probe.routine),
            );
        }
    }

    pub fn visit(&mut self, visit: &mut dyn FnMut(&Key, Item<'_>)) {
        self.visit_actors(visit);
        let mut walk = Walk {
            visit,
            owner: Owner::Game,
        };
        if let Some(drawing) = &mut self.drawing {
            let key = Key::root("drawing");
            walk.code(key.field("objects"), &mut drawing.objects.0);
            walk.code(key.field("done"), std::slice::from_mut(&mut drawing.done));
        }
        for (name, map) in &mut self.maps {
            walk.map(&Key::root("maps").field(name), map);
        }
        for (index, (key, zone)) in Key::root("zone").each(self.zones.0.iter_mut()).enumerate() {
            walk.zone(&key, index, zone);
        }
    }
}

impl Kind {
    /// How many values each of its members has.
    pub fn count_values(&mut self) -> usize {
        let mut count = 0;
        let visit =
            &mut |_: &Key, item: Item<'_>| count += usize::from(matches!(item, Item::Value(..)));
        Walk {
            visit,
            owner: Owner::Game,
        }
        .entity(&Key::default(), 0, self);
        count
    }
}

struct Walk<'a> {
    visit: &'a mut dyn FnMut(&Key, Item<'_>),
    owner: Owner,
}

impl Walk<'_> {
    /// Goes on with the values of `owner`.
    fn of(&mut self, owner: Owner) -> &mut Self {
        self.owner = owner;
        self
    }

    fn entity(&mut self, key: &Key, index: usize, kind: &mut Kind) {
        self.of(Owner::Game)
            .values(key.field("when"), &mut kind.when.0);
        self.address(key.field("base"), kind.base.as_mut());
        self.address(key.field("pointers"), kind.pointers.as_mut());
        self.address(key.field("address"), kind.address.as_mut());
        self.live(key, kind.live.as_mut());
        self.code(key.field("sample_at"), kind.sample_at.as_mut_slice());
        if let Some(readers) = &mut kind.drawn_by {
            self.code(key.field("drawn_by"), &mut readers.0);
        }
        let links = kind
            .list
            .as_mut()
            .map(|links| (&mut links.first, &mut links.next));
        let (first, next) = links.unzip();
        self.address(key.field("list").field("first"), first);

        self.of(Owner::Entity(index));
        self.address(key.field("list").field("next"), next);
        self.values(key.field("x"), kind.x.as_mut_slice());
        self.values(key.field("y"), kind.y.as_mut_slice());
        self.values(key.field("active"), &mut kind.active.0);
        if let Some(mirror) = &mut kind.mirror {
            self.values(key.field("mirror").field("x_when"), &mut mirror.x_when.0);
            self.values(key.field("mirror").field("y_when"), &mut mirror.y_when.0);
        }
        self.boxes(key.field("boxes"), kind.boxes.as_mut());
        for (key, pose) in key.field("pose").each(kind.poses.0.iter_mut()) {
            self.values(key.field("when"), &mut pose.when.0);
            self.boxes(key.field("boxes"), Some(&mut pose.boxes));
        }
    }

    fn pair(&mut self, key: &Key, pair: &mut Pair) {
        self.of(Owner::Game)
            .values(key.field("when"), &mut pair.when.0);
        self.code(key.field("test"), &mut pair.test.0);
        let shared = pair
            .shares
            .as_mut()
            .map(|shares| (&mut shares.a, &mut shares.b));
        let (a_bits, b_bits) = shared.unzip();
        for (side, selection, boxes, bits) in [
            ("a", &pair.a, &mut pair.a_boxes, a_bits),
            ("b", &pair.b, &mut pair.b_boxes, b_bits),
        ] {
            self.of(Owner::Entity(selection.kinds[0]));
            self.boxes(key.field(&format!("{side}_boxes")), boxes.as_mut());
            if let Some(bits) = bits {
                self.value(&key.field("shares").field(side), bits);
            }
        }
    }

    fn map(&mut self, key: &Key, map: &mut Map) {
        self.of(Owner::Game).value(&key.field("at"), &mut map.at);
        self.values(key.field("flags"), map.flags.as_mut_slice());
        self.amounts(key.field("origin"), &mut map.origin);
        self.amounts(key.field("scroll"), &mut map.scroll);
        for (name, amount) in [
            ("bank", map.bank.as_mut_slice()),
            ("columns", std::slice::from_mut(&mut map.columns)),
            ("rows", std::slice::from_mut(&mut map.rows)),
            ("stride", map.stride.as_mut_slice()),
            ("step", map.step.as_mut_slice()),
        ] {
            self.amounts(key.field(name), amount);
        }
    }

    fn zone(&mut self, key: &Key, index: usize, zone: &mut ZoneTable) {
        self.of(Owner::Game)
            .values(key.field("when"), &mut zone.when.0);
        self.address(key.field("base"), zone.base.as_mut());
        self.live(key, zone.live.as_mut());
        if let Some(limit) = &mut zone.limit {
            for (name, amount) in [
                ("min_x", &mut limit.min_x),
                ("max_x", &mut limit.max_x),
                ("min_y", &mut limit.min_y),
                ("max_y", &mut limit.max_y),
            ] {
                self.amounts(key.field("limit").field(name), amount.as_mut_slice());
            }
        }
        self.of(Owner::Zone(index))
            .values(key.field("active"), &mut zone.active.0);
        if let Some(areas) = &mut zone.boxes {
            self.areas(key.field("boxes"), &mut areas.0);
        }
    }

    fn live(&mut self, owner: &Key, live: Option<&mut Live>) {
        if let Some(live) = live {
            let key = owner.field("live");
            self.address(key.field("indices"), live.indices.as_mut());
            self.amounts(key.field("length"), live.length.as_mut_slice());
        }
    }

    fn boxes(&mut self, key: Key, boxes: Option<&mut Boxes>) {
        if let Some(boxes) = boxes {
            self.areas(key, &mut boxes.listed);
        }
    }

    fn areas(&mut self, key: Key, areas: &mut [Area]) {
        for (key, area) in key.each_or_only(areas) {
            for (axis, size_key, extent) in
                [("x", "width", &mut area.x), ("y", "height", &mut area.y)]
            {
                match extent {
                    Extent::Ends(ends) => self.amounts(key.field(axis), ends),
                    Extent::Sized { first, size } => {
                        self.amounts(key.field(axis), std::slice::from_mut(first));
                        self.amounts(key.field(size_key), std::slice::from_mut(size));
                    }
                }
            }
        }
    }

    fn amounts(&mut self, key: Key, amounts: &mut [Amount]) {
        for (key, amount) in key.each_or_only(amounts) {
            if let Amount::Read(value) = amount {
                self.value(&key, value);
            }
        }
    }

    fn values(&mut self, key: Key, values: &mut [Value]) {
        for (key, value) in key.each_or_only(values) {
            self.value(&key, value);
        }
    }

    fn value(&mut self, key: &Key, value: &mut Value) {
        (self.visit)(key, Item::Value(value, self.owner));
        self.address(key.field("at"), Some(&mut value.at));
        self.address(key.field("high"), value.high.as_mut());
        self.amounts(key.field("bank"), value.bank.as_mut_slice());
        self.amounts(key.field("index"), value.index.as_mut_slice());
        self.amounts(key.field("plus"), &mut value.plus.0);
        self.amounts(key.field("minus"), &mut value.minus.0);
    }

    fn address(&mut self, key: Key, address: Option<&mut Address>) {
        if let Some(address) = address {
            (self.visit)(&key, Item::Address(address, self.owner));
        }
    }

    fn code(&mut self, key: Key, addresses: &mut [Address]) {
        for (key, address) in key.each_or_only(addresses) {
            (self.visit)(&key, Item::Code(address));
        }
    }
}
