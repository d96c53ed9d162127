//! Finds faults in a script without running it, from its tokens alone.

use crate::loops::tokens;

const CHANGERS: [&str; 5] = ["insert", "remove", "clear", "sort", "move"];

struct Tokens<'a> {
    source: &'a str,
    spans: Vec<(usize, usize)>,
}

impl<'a> Tokens<'a> {
    fn new(source: &'a str) -> Self {
        Self { source, spans: tokens(source.as_bytes()) }
    }

    /// Empty past either end.
    fn text(&self, index: usize) -> &'a str {
        self.spans.get(index).map_or("", |(start, end)| &self.source[*start..*end])
    }

    fn line(&self, index: usize) -> usize {
        self.source[..self.spans[index].0].matches('\n').count() + 1
    }

    fn is_name(&self, index: usize) -> bool {
        self.text(index).starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
    }

    fn starts_line(&self, index: usize) -> bool {
        index == 0 || self.source[self.spans[index - 1].1..self.spans[index].0].contains('\n')
    }

    /// The index after the bracket that closes the one at `index`.
    fn past_brackets(&self, mut index: usize) -> usize {
        let mut depth = 0;
        loop {
            depth += i32::from(["(", "[", "{"].contains(&self.text(index)))
                - i32::from([")", "]", "}"].contains(&self.text(index)));
            index += 1;
            if depth <= 0 || index >= self.spans.len() {
                return index;
            }
        }
    }

    /// The names in a list such as `a: T, b`, which starts at `index`.
    fn declared(&self, mut index: usize) -> Vec<&'a str> {
        let mut names = Vec::new();
        while self.is_name(index) {
            names.push(self.text(index));
            index += 1;
            let has_type = self.text(index) == ":";
            while has_type
                && !["", ",", "=", ")", "in"].contains(&self.text(index))
                && !self.starts_line(index)
            {
                index = self.past_brackets(index);
            }
            if self.text(index) != "," {
                break;
            }
            index += 1;
        }
        names
    }

    /// Whether what starts at `index`, such as `a.b[c]`, is assigned to.
    fn is_assigned(&self, mut index: usize) -> bool {
        index += 1;
        loop {
            index = match self.text(index) {
                "." if self.is_name(index + 1) => index + 2,
                "[" => self.past_brackets(index),
                _ => break,
            };
        }
        let rest = self.spans.get(index).map_or("", |(start, _)| &self.source[*start..]);
        let sign = rest.trim_start_matches(['+', '-', '*', '/', '%', '^', '.']);
        sign.starts_with('=') && !sign.starts_with("==")
    }
}

/// Each line on which a function changes a variable of its module, with that variable's name.
pub fn module_writes(source: &str) -> Vec<(usize, String)> {
    let tokens = Tokens::new(source);
    // For each open block: whether it is a function's, and the names that it declares.
    let mut blocks: Vec<(bool, Vec<&str>)> = vec![(false, Vec::new())];
    // For each open bracket, and each function within one: whether `name =` there is a table's field.
    let (mut braces, mut loop_names, mut found) = (vec![false], Vec::new(), Vec::new());
    let mut value_ifs: Vec<usize> = Vec::new();
    for index in 0..tokens.spans.len() {
        let (token, before) = (tokens.text(index), tokens.text(index.wrapping_sub(1)));
        let in_value_if = value_ifs.last() == Some(&blocks.len());
        let expects_value = ["return", "and", "or", "not", "in", "if", "elseif", "while", "until"]
            .contains(&before)
            || (before.len() == 1
                && "=([{,+-*/%^#<>.".contains(before)
                && !(before == ">" && tokens.starts_line(index)))
            || (before == "then" && in_value_if)
            || (before == "else" && !tokens.starts_line(index) && tokens.text(index) == "if");
        let own = &mut blocks.last_mut().expect("the module's is never closed").1;
        match token {
            "local" => {
                own.extend(tokens.declared(index + 1 + usize::from(tokens.text(index + 1) == "function")))
            }
            "for" => loop_names = tokens.declared(index + 1),
            "function" => {
                let open = (index..tokens.spans.len()).find(|at| tokens.text(*at) == "(").unwrap_or(index);
                blocks.push((true, tokens.declared(open + 1)));
                braces.push(false);
            }
            "if" if expects_value => value_ifs.push(blocks.len()),
            "else" if in_value_if => _ = value_ifs.pop(),
            "do" | "if" | "repeat" => blocks.push((false, std::mem::take(&mut loop_names))),
            "end" | "until" if blocks.len() > 1 => {
                _ = blocks.pop().filter(|(is_function, _)| *is_function).map(|_| braces.pop());
            }
            "(" | "[" | "{" => braces.push(token == "{"),
            ")" | "]" | "}" => _ = braces.pop(),
            _ if !tokens.is_name(index) || [".", ":", "local", "for", "function"].contains(&before) => {}
            name => {
                let is_changed = (braces.last() != Some(&true)
                    && tokens.is_assigned(index)
                    && !loop_names.contains(&name))
                    || (before == "("
                        && index >= 4
                        && tokens.text(index - 4) == "table"
                        && CHANGERS.contains(&tokens.text(index - 2)));
                let first_function = blocks.iter().position(|(is_function, _)| *is_function);
                let home = blocks.iter().rposition(|(_, names)| names.contains(&name));
                if is_changed && first_function.is_some_and(|first| home.is_some_and(|home| home < first)) {
                    found.push((tokens.line(index), name.to_owned()));
                }
            }
        }
    }
    found
}

/// Each line that names a file or a module in a plain string, with its path from the game's folder.
pub fn named_files(source: &str, own_path: &str) -> Vec<(usize, String)> {
    let tokens = Tokens::new(source);
    let named = |index: usize| {
        let text = tokens.text(index).strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
        let back = |steps: usize| tokens.text(index.wrapping_sub(steps));
        (back(1) != "." && tokens.text(index + 1) != ".").then_some(())?;
        let is_talk = back(1) == "=" && back(2) == "module" && (3..8).any(|steps| back(steps) == "dialogue");
        let is_module = is_talk
            || (back(1) == "=" && ["behaviour", "blueprint"].contains(&back(2)))
            || (back(1) == "("
                && (back(2) == "add_behaviour"
                    || (back(4) == "scene" && ["load", "add"].contains(&back(2)))));
        let text = karst_assets::file_of(text).0;
        let callback =
            text.rsplit_once('.').filter(|_| back(1) == "=" && ["call", "wait_until"].contains(&back(2)));
        let path = if back(1) == "require" || (back(1) == "(" && back(2) == "require") {
            karst_assets::module_path(text, own_path).ok()?
        } else if let Some((module, _)) = callback {
            karst_assets::module_path(module, "").ok()?
        } else if is_module {
            karst_assets::module_path(text, "").ok()?
        } else {
            karst_assets::looks_like_a_file(text).then(|| text.to_owned())?
        };
        Some((tokens.line(index), path))
    };
    (0..tokens.spans.len()).filter_map(named).collect()
}

/// In a conversation's module, each line with a plain `jump` to a node that is defined nowhere in it.
pub fn stray_jumps(source: &str) -> Vec<(usize, String)> {
    let tokens = Tokens::new(source);
    let all = || 0..tokens.spans.len();
    let plain = |index: usize| tokens.text(index).strip_prefix(['"', '\''])?.strip_suffix(['"', '\'']);
    let key = |index: usize| match [1, 2].map(|steps| tokens.text(index + steps)) {
        ["=", _] => Some(tokens.text(index)),
        ["]", "="] => plain(index),
        _ => None,
    };
    let keys: std::collections::BTreeSet<&str> = all().filter_map(key).collect();
    let is_talk = keys.contains("speaker") || keys.contains("choices") || source.contains(": Conversation");
    let stray = |index: usize| {
        let is_whole = tokens.text(index) == "jump" && tokens.text(index + 3) != ".";
        let node = plain(index + 2).filter(|_| is_talk && is_whole && tokens.text(index + 1) == "=")?;
        (!keys.contains(node)).then(|| (tokens.line(index), node.to_owned()))
    };
    all().filter_map(stray).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_function_s_changes_to_its_module_s_variables_are_found() {
        // A `!` marks each line that must be found.
        let source = "local count, list: { number } = 0, {}
            local game = {}
            game.defaults = { count = 1 }
            for i = 1, 3 do list[i] = i end
            function game.tick(state, dt: number)
                count += 1 --!
                state.count = if count == 1 then { count = 2, list = list } elseif dt then 2 else 3
                table.insert(list, count) --!
                list[#list].a.b ..= 'x' --!
                for count = 1, 2 do count = 3 end
                do local list = {} list[1] = count end
                if count >= 2 then game.speed = 2 end --!
                call({ function(count) count = 1 end, function() count = 2 end }) --!
                table.insert(state.list, 1)
            end
            count = 5";
        let marked: Vec<usize> = source
            .lines()
            .zip(1..)
            .filter(|(line, _)| line.ends_with('!'))
            .map(|(_, number)| number)
            .collect();
        assert_eq!(module_writes(source).into_iter().map(|(line, _)| line).collect::<Vec<_>>(), marked);
    }

    #[test]
    fn only_a_jump_to_no_node_is_found() {
        let talk = "return { a = { { speaker = 'A', jump = 'b c' }, { jump = 'x' .. 1 } },\n['b c'] = { { jump = 'a' }, { jump = 'd' } } }";
        assert_eq!(stray_jumps(talk), [(2, "d".into())]);
        assert_eq!(stray_jumps("return { jump = 'Space' }"), []);
    }

    #[test]
    fn whole_paths_are_found_and_pieces_of_them_are_not() {
        let source = "a { model = 'a.GLB', behaviour = \"w/b\" } -- 'c.png'\nscene.load('s') dialogue.start { module = 't' } b('x/' .. n .. 'y.png', `{n}.wav`, '.ogg')";
        assert_eq!(
            named_files(source, "main.luau"),
            [(1, "a.GLB".into()), (1, "w/b.luau".into()), (2, "s.luau".into()), (2, "t.luau".into())]
        );
    }
}
