//! Changes some elements and attributes of an XML text, and no other byte.

use std::ops::Range;

use roxmltree::Node;

/// The child elements of `node` that have this local name.
pub(super) fn children<'a>(
    node: Node<'a, 'a>,
    name: &'a str,
) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children()
        .filter(move |child| child.has_tag_name(name))
}

pub(super) struct XmlEdits<'a> {
    text: &'a str,
    edits: Vec<(Range<usize>, String)>,
}

impl<'a> XmlEdits<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            edits: Vec::new(),
        }
    }

    /// The name of an element as it is written, with its prefix.
    fn name_of(&self, node: Node) -> &'a str {
        let rest = self.text.get(node.range().start + 1..).unwrap_or_default();
        rest.split(|c: char| c.is_whitespace() || c == '/' || c == '>')
            .next()
            .unwrap_or_default()
    }

    /// What puts a new element in the namespace of `node`.
    pub fn prefix_of(&self, node: Node) -> &'a str {
        self.name_of(node)
            .strip_suffix(node.tag_name().name())
            .unwrap_or_default()
    }

    pub fn remove(&mut self, node: Node) {
        self.edits.push((node.range(), String::new()));
    }

    /// Gives an attribute a value that needs no escaping, or with `None` removes it.
    pub fn set(&mut self, node: Node, name: &str, value: Option<&str>) {
        let written = value.map(|value| format!("{name}=\"{value}\""));
        let after_name = node.range().start + 1 + self.name_of(node).len();
        self.edits.extend(match node.attribute_node(name) {
            Some(old) => Some((old.range(), written.unwrap_or_default())),
            None => written.map(|new| (after_name..after_name, format!(" {new}"))),
        });
    }

    /// Adds `xml` as the last child of `node`.
    pub fn append(&mut self, node: Node, xml: &str) {
        let Range { start, end } = node.range();
        self.edits.push(match self.text[start..end].rfind("</") {
            Some(at) => (start + at..start + at, xml.into()),
            None => (
                end - "/>".len()..end,
                format!(">{xml}</{}>", self.name_of(node)),
            ),
        });
    }

    /// The edited text. An edit within a removed element counts for nothing.
    pub fn finish(mut self) -> String {
        self.edits
            .sort_by_key(|(range, _)| (range.start, range.end));
        let (mut edited, mut done) = (String::new(), 0);
        for (range, new) in &self.edits {
            if let Some(kept) = self.text.get(done..range.start) {
                edited.extend([kept, new]);
                done = range.end;
            }
        }
        edited + &self.text[done..]
    }
}
