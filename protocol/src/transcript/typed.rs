//! Writes one of the record's enums as `{"type": "variant", fields}`.
//!
//! The enums cannot derive that form, which bincode lacks, and a `Value` for each field would cost
//! more than the move did.

use serde::ser::{Error, Impossible, SerializeMap, SerializeStruct, SerializeStructVariant};
use serde::{Serialize, Serializer};

/// A variant with no content, with fields, or around a struct.
pub(super) struct Typed<'a, T>(pub &'a T);

impl<T: Serialize> Typed<'_, T> {
    pub fn add_to<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        self.0.serialize(Fields(map))
    }
}

impl<T: Serialize> Serialize for Typed<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.add_to(&mut map)?;
        map.end()
    }
}

struct Fields<'a, M>(&'a mut M);

type Text = &'static str;

macro_rules! refuse {
    ($($method:ident $(<$any:ident>)? ($($arg:ty),*) -> $ok:ty;)*) => {$(
        fn $method $(<$any: Serialize + ?Sized>)? (self, $(_: $arg),*) -> Result<$ok, M::Error> {
            Err(Error::custom("it has no named fields"))
        }
    )*};
}

impl<M: SerializeMap> Serializer for Fields<'_, M> {
    type Ok = ();
    type Error = M::Error;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;
    type SerializeSeq = Impossible<(), M::Error>;
    type SerializeTuple = Impossible<(), M::Error>;
    type SerializeTupleStruct = Impossible<(), M::Error>;
    type SerializeTupleVariant = Impossible<(), M::Error>;
    type SerializeMap = Impossible<(), M::Error>;

    fn serialize_unit_variant(self, _: Text, _: u32, variant: Text) -> Result<(), M::Error> {
        self.0.serialize_entry("type", variant)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Text,
        _: u32,
        variant: Text,
        content: &T,
    ) -> Result<(), M::Error> {
        self.0.serialize_entry("type", variant)?;
        content.serialize(self)
    }

    fn serialize_struct_variant(
        self,
        _: Text,
        _: u32,
        variant: Text,
        _: usize,
    ) -> Result<Self, M::Error> {
        self.0.serialize_entry("type", variant)?;
        Ok(self)
    }

    fn serialize_struct(self, _: Text, _: usize) -> Result<Self, M::Error> {
        Ok(self)
    }

    refuse! {
        serialize_bool(bool) -> (); serialize_char(char) -> (); serialize_str(&str) -> ();
        serialize_i8(i8) -> (); serialize_i16(i16) -> (); serialize_i32(i32) -> ();
        serialize_i64(i64) -> (); serialize_u8(u8) -> (); serialize_u16(u16) -> ();
        serialize_u32(u32) -> (); serialize_u64(u64) -> (); serialize_f32(f32) -> ();
        serialize_f64(f64) -> (); serialize_bytes(&[u8]) -> (); serialize_none() -> ();
        serialize_some<T>(&T) -> (); serialize_unit() -> (); serialize_unit_struct(Text) -> ();
        serialize_newtype_struct<T>(Text, &T) -> ();
        serialize_seq(Option<usize>) -> Self::SerializeSeq;
        serialize_tuple(usize) -> Self::SerializeTuple;
        serialize_tuple_struct(Text, usize) -> Self::SerializeTupleStruct;
        serialize_tuple_variant(Text, u32, Text, usize) -> Self::SerializeTupleVariant;
        serialize_map(Option<usize>) -> Self::SerializeMap;
    }
}

macro_rules! fields_of {
    ($($kind:ident),*) => {$(
        impl<M: SerializeMap> $kind for Fields<'_, M> {
            type Ok = ();
            type Error = M::Error;

            fn serialize_field<T: Serialize + ?Sized>(
                &mut self,
                name: Text,
                value: &T,
            ) -> Result<(), M::Error> {
                self.0.serialize_entry(name, value)
            }

            fn end(self) -> Result<(), M::Error> {
                Ok(())
            }
        }
    )*};
}

fields_of!(SerializeStruct, SerializeStructVariant);
