//! Rewrites `for … in X do` as `for … in __in_order(X) do`, keeping every line where it is.
//!
//! Luau's own loop visits a table in an order that follows addresses and history. The source has
//! already compiled when it gets here, so following its tokens is enough; no tree is needed.

pub const IN_ORDER: &str = "__in_order";

/// What has begun and not yet ended.
#[derive(PartialEq)]
enum Open {
    /// `for` or `while`, before its `do`. Holds the token after `in`, once there is one.
    LoopHead(Option<usize>),
    /// Ends with `end` or `until`.
    Block,
    /// `if` as an expression, which has no `end`: it is over, for this purpose, at its `else`.
    IfExpression,
}

pub fn order_loops(source: &str) -> String {
    let tokens = tokens(source.as_bytes());
    let text = |index: usize| &source[tokens[index].0..tokens[index].1];
    let mut insertions = Vec::new();
    let mut open = Vec::new();
    let mut expects_value = false;
    for index in 0..tokens.len() {
        let token = text(index);
        let in_if_expression = open.last() == Some(&Open::IfExpression);
        match token {
            "for" | "while" => open.push(Open::LoopHead(None)),
            "in" => *open.last_mut().unwrap_or(&mut Open::Block) = Open::LoopHead(Some(index + 1)),
            "do" => {
                let head = open.pop_if(|top| matches!(top, Open::LoopHead(_)));
                // `ipairs` is in order already, and Luau has a fast path for it.
                if let Some(Open::LoopHead(Some(first))) = head
                    && (text(first), text(first + 1)) != ("ipairs", "(")
                {
                    insertions.push((tokens[first].0, format!(" {IN_ORDER}(")));
                    insertions.push((tokens[index - 1].1, ")".to_owned()));
                }
                open.push(Open::Block);
            }
            "if" if expects_value => open.push(Open::IfExpression),
            "if" | "function" | "repeat" => open.push(Open::Block),
            "else" if in_if_expression => drop(open.pop()),
            "end" | "until" => drop(open.pop()),
            _ => {}
        }
        expects_value = match token {
            "then" | "else" => in_if_expression,
            "in" | "if" | "elseif" | "while" | "until" | "return" | "and" | "or" | "not" => true,
            // A type's parameters also close with `>`, but then a statement starts on a new line.
            ">" => tokens.get(index + 1).is_some_and(|next| !source[tokens[index].1..next.0].contains('\n')),
            _ => token.len() == 1 && "=([{,+-*/%^#<.".contains(token),
        };
    }

    insertions.sort_by_key(|(at, _)| *at);
    let mut rewritten = String::with_capacity(source.len() + 16 * insertions.len());
    let mut copied = 0;
    for (at, insertion) in insertions {
        rewritten.extend([&source[std::mem::replace(&mut copied, at)..at], &insertion]);
    }
    rewritten + &source[copied..]
}

/// The start and end of each word, number, piece of string and sign. Comments are left out.
pub(crate) fn tokens(source: &[u8]) -> Vec<(usize, usize)> {
    let mut tokens = Vec::new();
    // For each open brace, whether it is a hole in an interpolated string.
    let mut braces = Vec::new();
    let mut at = 0;
    while let Some(&byte) = source.get(at) {
        let rest = &source[at..];
        let run = |is_part: fn(&u8) -> bool| rest.iter().take_while(|byte| is_part(byte)).count();
        if byte.is_ascii_whitespace() || byte == 0x0b {
            at += 1;
            continue;
        }
        if let Some(comment) = rest.strip_prefix(b"--") {
            at += long_bracket(comment).map_or_else(|| run(|byte| *byte != b'\n'), |length| length + 2);
            continue;
        }
        let length = match byte {
            b'"' | b'\'' => quoted(rest, &[byte]),
            b'`' | b'}' if byte == b'`' || braces.pop() == Some(true) => {
                let length = quoted(rest, b"`{");
                if rest[length - 1] == b'{' {
                    braces.push(true);
                    tokens.push((at, at + length - 1));
                    at += length - 1;
                    1
                } else {
                    length
                }
            }
            b'{' => {
                braces.push(false);
                1
            }
            b'[' => long_bracket(rest).unwrap_or(1),
            b'.' if rest.starts_with(b"...") => 3,
            b'0'..=b'9' => run(|byte| byte.is_ascii_alphanumeric() || b"._".contains(byte)),
            _ => run(|byte| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii()).max(1),
        };
        tokens.push((at, at + length));
        at += length;
    }
    tokens
}

/// The length of a string that opens with `text[0]` and runs through the first of `ends`.
fn quoted(text: &[u8], ends: &[u8]) -> usize {
    let mut at = 1;
    while at < text.len() && !ends.contains(&text[at]) {
        at += match &text[at..] {
            [b'\\', b'u', b'{', ..] => 3,
            [b'\\', ..] => 2,
            _ => 1,
        };
    }
    (at + 1).min(text.len())
}

/// The length of `[==[ … ]==]`, if `text` starts with one.
fn long_bracket(text: &[u8]) -> Option<usize> {
    let level = text.strip_prefix(b"[")?.iter().take_while(|byte| **byte == b'=').count();
    (text.get(level + 1) == Some(&b'[')).then_some(())?;
    let close = [b"]", &text[1..=level], b"]"].concat();
    let body = &text[level + 2..];
    Some(
        body.windows(close.len())
            .position(|window| window == close)
            .map_or(text.len(), |at| at + 2 * close.len()),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_heads_of_generic_loops_change() {
        // `«` and `»` mark what must be wrapped.
        for case in [
            "for k, v in «t» do end",
            "for k in «next, t» -- do\n do end",
            "for i = 1, #t do for _, v in «t[i]» do end end",
            "for i, v in ipairs(t) do while x do do end end end",
            "local s = 'for k in t do' .. [==[ for k in ]] t do ]==] --[[ for k in t do ]]",
            "for k in «if a then b elseif c then if d then e else f else g» do if k then end end",
            "for k in «function() do end if a then return if b then 1 else 2 end for j in «u» do end end» do end",
            "print(`for k in {(function() for k in «{ `a{1}` }» do end end)()} do \\u{41} \\{`)",
            "for k in «(function() local a: A<B>\n if a then end repeat until a > if b then 1 else 2 end)» do end",
            "for k in «f(function(...) local a = ... if a then end end)» do print('é') end",
        ] {
            let expected = case.replace('«', " __in_order(").replace('»', ")");
            assert_eq!(order_loops(&case.replace(['«', '»'], "")), expected);
        }
    }
}
