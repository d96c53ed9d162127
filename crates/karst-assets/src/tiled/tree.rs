//! Tiled's XML and its JSON as one tree, in the XML's terms, so that one reader serves both.

use std::str::FromStr;

use karst_core::{Error, Result};
use serde_json::Value;

use crate::limits;
use crate::text::excerpt;

const RESAVE: &str = "open it in Tiled, and save it again";

#[derive(Debug, Clone, Default)]
pub struct Node {
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Node>,
    pub text: String,
    /// JSON keeps none.
    pub line: Option<usize>,
}

impl Node {
    pub fn parse(text: &str) -> Result<Self> {
        if text.trim_start().starts_with('{') {
            limits::TILED_ELEMENTS.check(text.bytes().filter(|byte| *byte == b'{').count())?;
            limits::JSON_VALUES.check(text.bytes().filter(|byte| *byte == b',').count())?;
            let value: Value = serde_json::from_str(text)
                .map_err(|error| Error::new(error.to_string()).at_line(error.line()).remedy(RESAVE))?;
            let guess = [("layers", "map"), ("object", "template"), ("tilewidth", "tileset")]
                .into_iter()
                .find(|(key, _)| value.get(key).is_some());
            return Ok(Self::of_json(guess.map_or("", |(_, tag)| tag), &value));
        }
        check_depth(text)?;
        // The parser takes only a space after the declaration's name, and XML allows any blank.
        let text = text
            .strip_prefix("<?xml")
            .and_then(|rest| rest.split_once("?>"))
            .filter(|own| !own.0.contains('\n'))
            .map_or(text, |own| own.1);
        // Old maps name a DTD, and have no entities of their own.
        let options =
            roxmltree::ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..Default::default() };
        let document = roxmltree::Document::parse_with_options(text, options).map_err(|error| {
            Error::new(format!("it is not one of Tiled's files: {}", excerpt(&error.to_string())))
                .at_line(
                    if matches!(
                        error,
                        roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode
                    ) {
                        text.lines().count()
                    } else {
                        error.pos().row as usize
                    },
                )
                .remedy(RESAVE)
        })?;
        let ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        Ok(Self::of_xml(document.root_element(), &ends))
    }

    fn of_xml(node: roxmltree::Node, line_ends: &[usize]) -> Self {
        Self {
            tag: node.tag_name().name().to_owned(),
            attributes: node
                .attributes()
                .map(|own| (own.name().to_owned(), own.value().to_owned()))
                .collect(),
            children: node
                .children()
                .filter(|child| child.is_element())
                .map(|child| Self::of_xml(child, line_ends))
                .collect(),
            text: node.children().filter(|child| child.is_text()).filter_map(|child| child.text()).collect(),
            line: Some(line_ends.partition_point(|end| *end < node.range().start) + 1),
        }
    }

    fn of_json(tag: &str, value: &Value) -> Self {
        let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let mut node = Self::named(tag);
        let (mut data, mut image) = (Self::named("data"), Self::named("image"));
        for (key, value) in value.as_object().into_iter().flatten() {
            let each = |tag: &'static str| {
                value.as_array().into_iter().flatten().map(move |own| Self::of_json(tag, own))
            };
            match (&**key, value) {
                ("layers", Value::Array(layers)) => node.children.extend(layers.iter().map(|own| {
                    Self::of_json(
                        own["type"]
                            .as_str()
                            .filter(|kind| ["objectgroup", "imagelayer", "group"].contains(kind))
                            .unwrap_or("layer"),
                        own,
                    )
                })),
                ("tilesets", _) => node.children.extend(each("tileset")),
                ("objects", _) => node.children.extend(each("object")),
                // Before Tiled 1.2 they were keyed by id.
                ("tiles", Value::Object(tiles)) => node
                    .children
                    .extend(tiles.iter().map(|(id, own)| Self::of_json("tile", own).with("id", id))),
                ("tiles", _) => node.children.extend(each("tile")),
                ("chunks", _) => data.children.extend(each("chunk")),
                ("animation", _) => {
                    node.children.push(Self { children: each("frame").collect(), ..Self::named(key) })
                }
                ("properties", _) => node.children.push(Self::json_properties(value)),
                ("polygon" | "polyline", Value::Array(points)) => {
                    let points: Vec<String> =
                        points.iter().map(|own| format!("{},{}", own["x"], own["y"])).collect();
                    node.children.push(Self::named(key).with("points", &points.join(" ")));
                }
                ("ellipse" | "point" | "capsule", Value::Bool(true)) => node.children.push(Self::named(key)),
                ("data", Value::Array(_) | Value::String(_)) => {
                    *(if tag == "chunk" { &mut node.text } else { &mut data.text }) =
                        plain(value).trim_matches(['[', ']']).to_owned();
                }
                ("encoding" | "compression", _) => data = data.with(key, &plain(value)),
                ("image", _) => image = image.with("source", &plain(value)),
                ("transparentcolor", _) => image = image.with("trans", &plain(value)),
                ("text", Value::String(text)) => node.text.clone_from(text),
                (_, Value::Object(_)) => node.children.push(Self::of_json(key, value)),
                (_, Value::Array(_) | Value::Null) => {}
                _ => node.attributes.push((key.clone(), plain(value))),
            }
        }
        node.children.extend((tag == "layer").then(|| data.with("encoding", "csv")));
        node.children.extend(image.get("source").is_some().then_some(image));
        node
    }

    /// A list, or the members of a class.
    fn json_properties(value: &Value) -> Self {
        let property = |name: &str, kind: Option<&str>, value: &Value| {
            let usual = match value {
                Value::Bool(_) => "bool",
                Value::Number(_) => "float",
                Value::Object(_) => "class",
                _ => "string",
            };
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let node = Self::named("property")
                .with("name", name)
                .with("type", kind.unwrap_or(usual))
                .with("value", &text);
            Self {
                children: value.is_object().then(|| Self::json_properties(value)).into_iter().collect(),
                ..node
            }
        };
        let listed = value.as_array().into_iter().flatten().map(|own| {
            property(own["name"].as_str().unwrap_or_default(), own["type"].as_str(), &own["value"])
        });
        let keyed = value.as_object().into_iter().flatten().map(|(name, own)| property(name, None, own));
        Self { children: listed.chain(keyed).collect(), ..Self::named("properties") }
    }

    fn named(tag: &str) -> Self {
        Self { tag: tag.to_owned(), ..Self::default() }
    }

    /// An earlier one of the same name still counts.
    fn with(mut self, key: &str, value: &str) -> Self {
        self.attributes.push((key.to_owned(), value.to_owned()));
        self
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|(own, _)| own == key)
            .map(|(_, value)| &**value)
            .filter(|value| !value.is_empty())
    }

    pub fn all<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub fn child(&self, tag: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.tag == tag)
    }

    /// Says that the fault is here.
    pub fn blame(&self, error: Error) -> Error {
        Error { line: error.line.or(self.line), ..error }
    }

    pub fn fault(&self, cause: String) -> Error {
        self.blame(Error::new(cause).remedy(RESAVE))
    }

    fn wrong(&self, key: &str) -> Error {
        self.fault(match self.get(key) {
            Some(value) => format!("`{key}` of a `{}` cannot be `{}`", excerpt(&self.tag), excerpt(value)),
            None => format!("a `{}` has no `{key}`", excerpt(&self.tag)),
        })
    }

    pub fn whole<T: FromStr>(&self, key: &str) -> Result<Option<T>> {
        self.get(key).map(|text| text.trim().parse().map_err(|_| self.wrong(key))).transpose()
    }

    pub fn needed<T: FromStr>(&self, key: &str) -> Result<T> {
        self.whole(key)?.ok_or_else(|| self.wrong(key))
    }

    pub fn number(&self, key: &str, usual: f64) -> Result<f64> {
        Some(self.whole(key)?.unwrap_or(usual))
            .filter(|number: &f64| number.abs() <= 1e9)
            .ok_or_else(|| self.wrong(key))
    }

    pub fn pair(&self, [x, y]: [&str; 2], usual: f64) -> Result<glam::DVec2> {
        Ok(glam::DVec2::new(self.number(x, usual)?, self.number(y, usual)?))
    }

    pub fn flag(&self, key: &str, usual: bool) -> bool {
        self.get(key).map_or(usual, |text| !["0", "false"].contains(&text))
    }

    /// sRGB, and opacity.
    pub fn color(&self, key: &str) -> Result<Option<[u8; 4]>> {
        let read = |text: &str| {
            let digits = text.trim_start_matches('#');
            let [alpha, red, green, blue] = u32::from_str_radix(digits, 16)
                .ok()
                .filter(|_| [6, 8].contains(&digits.len()))?
                .to_be_bytes();
            Some([red, green, blue, if digits.len() == 6 { 255 } else { alpha }])
        };
        self.get(key).map(|text| read(text).ok_or_else(|| self.wrong(key))).transpose()
    }

    pub fn class(&self) -> &str {
        self.get("class").or(self.get("type")).unwrap_or_default()
    }

    /// Later lists override earlier ones, as an object's does its template's.
    pub fn properties(&self) -> Result<toml::Table> {
        let property = |own: &Self| {
            let text = own.get("value").unwrap_or(&own.text);
            let value = match own.get("type") {
                Some("int" | "float" | "object") => Some(own.whole("value")?.unwrap_or(0.0))
                    .filter(|number: &f64| number.is_finite())
                    .ok_or_else(|| own.wrong("value"))?
                    .into(),
                Some("bool") => own.flag("value", false).into(),
                Some("class") => own.properties()?.into(),
                // Scripts' colours have no opacity.
                Some("color") => own
                    .color("value")?
                    .map_or(String::new(), |[red, green, blue, _]| format!("#{red:02x}{green:02x}{blue:02x}"))
                    .into(),
                _ => toml::Value::from(text),
            };
            Ok((own.get("name").unwrap_or_default().to_owned(), value))
        };
        self.all("properties").flat_map(|list| list.all("property")).map(property).collect()
    }
}

/// Before the parser, which recurses. What only looks like a tag can make this stricter, but never laxer.
fn check_depth(text: &str) -> Result<()> {
    // Between these nothing is a tag, so nothing there may close an element that began outside.
    const SPANS: [(&str, &str); 3] = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")];
    let (mut span_ends, mut least_depth) = ([0usize; 3], 0);
    let (bytes, mut depth, mut count) = (text.as_bytes(), 0usize, 0);
    for at in memchr::memchr_iter(b'<', bytes) {
        if span_ends.iter().all(|end| *end <= at) {
            least_depth = 0;
        }
        for ((opening, closing), end) in SPANS.into_iter().zip(&mut span_ends) {
            if text[at..].starts_with(opening) {
                let inside = at + opening.len();
                if *end < inside {
                    *end = text[inside..].find(closing).map_or(text.len(), |length| inside + length);
                }
                least_depth = depth;
            }
        }
        let mut quote = None;
        let mut is_end = |byte: &u8| {
            quote =
                if quote == Some(*byte) { None } else { quote.or(b"\"'".contains(byte).then_some(*byte)) };
            *byte == b'<' || (*byte == b'>' && quote.is_none())
        };
        let tag = &bytes[at + 1..];
        let tag = &tag[..tag.iter().position(&mut is_end).unwrap_or(tag.len())];
        match (tag.first(), tag.last()) {
            (Some(b'/'), _) => depth = depth.saturating_sub(1).max(least_depth),
            (Some(b'!' | b'?'), _) | (_, Some(b'/')) => {}
            _ => depth += 1,
        }
        count += usize::from(tag.first() != Some(&b'/'));
        limits::TILED_DEPTH.check(depth).and(limits::TILED_ELEMENTS.check(count))?;
    }
    Ok(())
}
