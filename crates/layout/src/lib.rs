//! Frozen layouts of stored data.
//!
//! A layout is a type whose only job is to be serialised, and which is never edited once it is
//! released. The live type beside it is free to change: reordering its fields leaves the bytes as
//! they were, and any other change stops the conversion from compiling.
//!
//! ```
//! use layout::Layout;
//!
//! struct Timer {
//!     cached_deadline: u64,
//!     modulo: u8,
//!     counter: u8,
//! }
//!
//! layout::layouts! {
//!     struct StoredTimer for Timer { counter: u8, modulo: u8 } without { cached_deadline }
//! }
//!
//! let timer = Timer { cached_deadline: 99, modulo: 2, counter: 1 };
//! assert_eq!(postcard::to_allocvec(&StoredTimer::store(&timer))?, [1, 2]);
//!
//! let timer = postcard::from_bytes::<StoredTimer>(&[3, 4])?.restore();
//! assert_eq!((timer.counter, timer.modulo, timer.cached_deadline), (3, 4, 0));
//! # Ok::<(), postcard::Error>(())
//! ```

#![forbid(unsafe_code)]

/// Bytes that are stored in one piece, after their length.
pub use serde_bytes::{ByteArray, ByteBuf};

/// The stored form of `Live`.
pub trait Layout<Live> {
    /// Copies what is to be stored.
    fn store(live: &Live) -> Self;

    /// Builds the live value. Whether it is a possible one is for the caller to check.
    fn restore(self) -> Live;
}

/// Declares layouts, each with its conversion to and from the live type named after `for`.
///
/// | Form | Stores |
/// |---|---|
/// | `struct Name for Live { field: Layout, .. }` | the fields, in this order |
/// | the same, then `without { field, .. }` | not those fields, which are restored as their defaults |
/// | `struct Name for Live(Layout);` | the one field of a tuple struct |
/// | `enum Name for Live { Variant, .. }` | a variant's place in this list |
#[macro_export]
macro_rules! layouts {
    () => {};
    (
        $(#[$doc:meta])* $vis:vis struct $name:ident for $($live:ident)::+ $(<$size:literal>)?
        { $($field:ident: $layout:ty),* $(,)? } without { $($left_out:ident),* $(,)? }
        $($rest:tt)*
    ) => {
        $(#[$doc])*
        #[derive(serde::Serialize, serde::Deserialize)]
        $vis struct $name { $($field: $layout),* }

        impl $crate::Layout<$($live)::+ $(<$size>)?> for $name {
            fn store(live: &$($live)::+ $(<$size>)?) -> Self {
                Self { $($field: $crate::Layout::store(&live.$field)),* }
            }

            fn restore(self) -> $($live)::+ $(<$size>)? {
                $($live)::+ {
                    $($field: $crate::Layout::restore(self.$field),)*
                    $($left_out: Default::default(),)*
                }
            }
        }
        $crate::layouts! { $($rest)* }
    };
    (
        $(#[$doc:meta])* $vis:vis struct $name:ident for $($live:ident)::+ $(<$size:literal>)?
        { $($fields:tt)* }
        $($rest:tt)*
    ) => {
        $crate::layouts! {
            $(#[$doc])* $vis struct $name for $($live)::+ $(<$size>)? { $($fields)* } without {}
            $($rest)*
        }
    };
    ($(#[$doc:meta])* $vis:vis struct $name:ident for $($live:ident)::+($layout:ty); $($rest:tt)*) => {
        $(#[$doc])*
        #[derive(serde::Serialize, serde::Deserialize)]
        $vis struct $name($layout);

        impl $crate::Layout<$($live)::+> for $name {
            fn store(live: &$($live)::+) -> Self {
                Self($crate::Layout::store(&live.0))
            }

            fn restore(self) -> $($live)::+ {
                $($live)::+($crate::Layout::restore(self.0))
            }
        }
        $crate::layouts! { $($rest)* }
    };
    ($(#[$doc:meta])* $vis:vis enum $name:ident for $live:ty { $($variant:ident),* $(,)? } $($rest:tt)*) => {
        $(#[$doc])*
        #[derive(serde::Serialize, serde::Deserialize)]
        $vis enum $name { $($variant),* }

        impl $crate::Layout<$live> for $name {
            fn store(live: &$live) -> Self {
                match live { $(<$live>::$variant => Self::$variant),* }
            }

            fn restore(self) -> $live {
                match self { $(Self::$variant => <$live>::$variant),* }
            }
        }
        $crate::layouts! { $($rest)* }
    };
}

/// Has serde read and write a live type in a layout: `serde_through!(Layout for Live)`.
#[macro_export]
macro_rules! serde_through {
    ($layout:ident for $live:ty) => {
        impl serde::Serialize for $live {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serde::Serialize::serialize(
                    &<$layout as $crate::Layout<Self>>::store(self),
                    serializer,
                )
            }
        }

        impl<'de> serde::Deserialize<'de> for $live {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$layout as serde::Deserialize>::deserialize(deserializer)
                    .map($crate::Layout::restore)
            }
        }
    };
}

macro_rules! stored_as_they_are {
    ($($plain:ty),*) => {$(
        impl Layout<Self> for $plain {
            #[inline]
            fn store(live: &Self) -> Self {
                *live
            }

            #[inline]
            fn restore(self) -> Self {
                self
            }
        }
    )*};
}

stored_as_they_are!(bool, u8, u16, u32, u64, i16, i32, f32);

impl<Live, L: Layout<Live>> Layout<Option<Live>> for Option<L> {
    fn store(live: &Option<Live>) -> Self {
        live.as_ref().map(L::store)
    }

    fn restore(self) -> Option<Live> {
        self.map(L::restore)
    }
}

impl<Live, L: Layout<Live>> Layout<Vec<Live>> for Vec<L> {
    fn store(live: &Vec<Live>) -> Self {
        live.iter().map(L::store).collect()
    }

    fn restore(self) -> Vec<Live> {
        self.into_iter().map(L::restore).collect()
    }
}

impl<Live, L: Layout<Live>, const N: usize> Layout<[Live; N]> for [L; N] {
    fn store(live: &[Live; N]) -> Self {
        live.each_ref().map(L::store)
    }

    fn restore(self) -> [Live; N] {
        self.map(L::restore)
    }
}

impl<const N: usize> Layout<[u8; N]> for ByteArray<N> {
    fn store(live: &[u8; N]) -> Self {
        Self::new(*live)
    }

    fn restore(self) -> [u8; N] {
        self.into_array()
    }
}

impl Layout<Vec<u8>> for ByteBuf {
    fn store(live: &Vec<u8>) -> Self {
        Self::from(live.clone())
    }

    fn restore(self) -> Vec<u8> {
        self.into_vec()
    }
}

impl<Live, L: Layout<Live>> Layout<Box<Live>> for Box<L> {
    fn store(live: &Box<Live>) -> Self {
        Self::new(L::store(live))
    }

    fn restore(self) -> Box<Live> {
        Box::new(L::restore(*self))
    }
}
