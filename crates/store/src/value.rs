//! Values on their way to and from the database.

use crate::{Fault, ModelPath};

/// A parameter or a field.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Value<'a> {
    Null,
    Integer(i64),
    Real(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
}

/// A [`Value`] that outlasts its row.
pub(crate) enum OwnedValue {
    Plain(Value<'static>),
    Text(String),
    Bytes(Vec<u8>),
}

impl From<&Value<'_>> for OwnedValue {
    fn from(value: &Value) -> Self {
        match *value {
            Value::Null => Self::Plain(Value::Null),
            Value::Integer(number) => Self::Plain(Value::Integer(number)),
            Value::Real(number) => Self::Plain(Value::Real(number)),
            Value::Text(text) => Self::Text(text.into()),
            Value::Bytes(bytes) => Self::Bytes(bytes.into()),
        }
    }
}

impl OwnedValue {
    pub fn as_value(&self) -> Value<'_> {
        match self {
            Self::Plain(value) => *value,
            Self::Text(text) => Value::Text(text),
            Self::Bytes(bytes) => Value::Bytes(bytes),
        }
    }

    pub fn bytes(&self) -> usize {
        if let Self::Bytes(bytes) = self { bytes.len() } else { 0 }
    }
}

/// What can be a parameter.
pub(crate) trait ToValue {
    fn to_value(&self) -> Value<'_>;
}

/// What a field can be read as.
pub(crate) trait FromValue<'a>: Sized {
    fn from_value(value: Value<'a>) -> Option<Self>;
}

/// The fields of one row, read from left to right.
pub(crate) struct Fields<'a>(pub std::slice::Iter<'a, Value<'a>>);

impl<'a> Fields<'a> {
    pub fn next<T: FromValue<'a>>(&mut self) -> Result<T, Fault> {
        let field = self.0.next().copied().and_then(T::from_value);
        field.ok_or_else(|| Fault::Damaged(format!("a field is no {}", std::any::type_name::<T>())))
    }
}

/// `($1,$2),($3,$4)` and so on, for a statement that takes many rows.
pub(crate) fn placeholders(rows: usize, width: usize) -> String {
    let marks = Vec::from_iter((1..=rows * width).map(|place| format!("${place}")));
    Vec::from_iter(marks.chunks(width).map(|row| format!("({})", row.join(",")))).join(",")
}

/// The parameters of a query.
macro_rules! values {
    ($($parameter:expr),*) => { &[$($crate::value::ToValue::to_value(&$parameter)),*] };
}
pub(crate) use values;

/// Declares the key of a table. After a deletion, a key is never given to anything else.
macro_rules! key {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
        pub struct $name(pub i64);

        impl $crate::value::ToValue for $name {
            fn to_value(&self) -> $crate::value::Value<'_> {
                $crate::value::Value::Integer(self.0)
            }
        }

        impl $crate::value::FromValue<'_> for $name {
            fn from_value(value: $crate::value::Value) -> Option<Self> {
                i64::from_value(value).map(Self)
            }
        }
    };
}
pub(crate) use key;

macro_rules! convert {
    ($($type:ty: $variant:ident, |$this:ident| $to:expr, |$field:ident| $from:expr;)*) => {$(
        impl<'a> ToValue for $type {
            fn to_value(&self) -> Value<'_> {
                let $this = self;
                Value::$variant($to)
            }
        }

        impl<'a> FromValue<'a> for $type {
            fn from_value(value: Value<'a>) -> Option<Self> {
                if let Value::$variant($field) = value { $from } else { None }
            }
        }
    )*};
}

convert! {
    i64: Integer, |number| *number, |field| Some(field);
    u64: Integer, |number| *number as i64, |field| Some(field as u64);
    u32: Integer, |number| i64::from(*number), |field| field.try_into().ok();
    usize: Integer, |number| *number as i64, |field| field.try_into().ok();
    bool: Integer, |flag| i64::from(*flag), |field| Some(field != 0);
    f64: Real, |number| *number, |field| Some(field);
    &'a str: Text, |text| text, |field| Some(field);
    String: Text, |text| text, |field| Some(field.to_owned());
    &'a [u8]: Bytes, |bytes| bytes, |field| Some(field);
    Vec<u8>: Bytes, |bytes| bytes, |field| Some(field.to_vec());
    ModelPath: Bytes, |path| path.as_bytes(), |field| Some(ModelPath::from_bytes(field));
    crate::Content: Bytes, |content| &content.0, |field| field.try_into().ok().map(crate::Content);
}

impl ToValue for &ModelPath {
    fn to_value(&self) -> Value<'_> {
        Value::Bytes(self.as_bytes())
    }
}

impl<T: ToValue> ToValue for Option<T> {
    fn to_value(&self) -> Value<'_> {
        self.as_ref().map_or(Value::Null, T::to_value)
    }
}

impl<'a, T: FromValue<'a>> FromValue<'a> for Option<T> {
    fn from_value(value: Value<'a>) -> Option<Self> {
        if let Value::Null = value { Some(None) } else { T::from_value(value).map(Some) }
    }
}
