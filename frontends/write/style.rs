//! The ways in which judges write a grid.

/// How an input is written, where a program wants another way than the rules'.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Form {
    /// Whether a count comes before the boards.
    pub cases: bool,
    pub style: Option<Style>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Style {
    /// An array of arrays on one line, such as `[[1,2],[3,4]]`
    Json,
    /// A line for each row, with spaces between the cells
    Spaced,
    /// A word for each row
    Unspaced,
}

impl Style {
    pub const ALL: [Self; 3] = [Self::Spaced, Self::Unspaced, Self::Json];

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Adds a grid to `text`, and says whether its tokens can be told apart there.
    pub(super) fn append<'t>(
        self,
        text: &mut String,
        rows: impl Iterator<Item = impl Iterator<Item = &'t str>>,
    ) -> bool {
        let [first, between_rows, between_cells, last] = match self {
            Self::Json => ["[[", "],[", ",", "]]\n"],
            Self::Spaced => ["", "\n", " ", "\n"],
            Self::Unspaced => ["", "\n", "", "\n"],
        };
        let mut fits = true;
        for (row, tokens) in rows.enumerate() {
            *text += if row == 0 { first } else { between_rows };
            for (col, token) in tokens.enumerate() {
                *text += if col == 0 { "" } else { between_cells };
                fits &= self == Self::Json || !token.is_empty() && (self == Self::Spaced || token.chars().count() == 1);
                match self {
                    Self::Json if token.parse::<i64>().is_err() => *text += &serde_json::Value::from(token).to_string(),
                    _ => *text += token,
                }
            }
        }
        *text += last;
        fits
    }
}
