//! A file's own calls, `let."f(a, b)"`. Each is written out where it is used, so nothing after loading knows of them.

use super::builtins;
use crate::error::counted;
use crate::expr::Span;
use crate::expr::syntax::{Form, Syntax};
use crate::limits;

/// What is wrong, and where.
pub(super) type Refusal = (Span, String);

#[derive(Debug)]
struct Function {
    name: String,
    arity: usize,
    /// In it, each argument has the name that [`argument`] gives.
    body: Syntax,
}

/// A name that no file can spell, so that an argument captures none in the calls that the body makes.
fn argument(place: usize) -> String {
    format!("argument {place}")
}

/// The calls that a file defines.
#[derive(Debug, Default)]
pub(super) struct Functions(Vec<Function>);

impl Functions {
    /// Defines the call `head`. One of a file that is extended gives way to it.
    pub fn define(&mut self, head: &Syntax, body: Syntax) -> Result<(), Refusal> {
        let refuse = |why: &str| Err((head.span, why.to_owned()));
        let Form::Call(name, arguments) = &*head.form else { return refuse("expected a call, such as \"f(a, b)\"") };
        let mut parameters = Vec::new();
        for written in arguments {
            match &*written.form {
                Form::Name(own) if !parameters.contains(own) => parameters.push(own.clone()),
                _ => return refuse("expected a different name for each argument, as in \"f(a, b)\""),
            }
        }
        if self.find(name, parameters.len()).is_some_and(|known| known.body.span.source == body.span.source) {
            return refuse("this call is defined twice");
        }
        let body = body.with_names(&|name, span| {
            let own = parameters.iter().position(|own| own == name);
            Syntax::new(Form::Name(own.map_or_else(|| name.into(), argument)), span)
        });
        self.0.push(Function { name: name.clone(), arity: parameters.len(), body });
        Ok(())
    }

    /// Refuses a call that is defined by itself, used or not.
    pub fn check(&self) -> Result<(), Refusal> {
        self.0.iter().try_for_each(|function| self.written_out(&function.body).map(drop))
    }

    fn find(&self, name: &str, arguments: usize) -> Option<&Function> {
        self.0.iter().rfind(|function| function.name == name && function.arity == arguments)
    }

    /// `syntax`, with the body of each call in its place.
    pub fn written_out(&self, syntax: &Syntax) -> Result<Syntax, Refusal> {
        if self.0.is_empty() { Ok(syntax.clone()) } else { self.within(syntax, &mut Vec::new(), 0, &mut 0) }
    }

    /// The same, inside the calls on `path`, so many levels deep, and after so much `work`.
    fn within<'a>(
        &'a self,
        syntax: &Syntax,
        path: &mut Vec<&'a Function>,
        depth: usize,
        work: &mut usize,
    ) -> Result<Syntax, Refusal> {
        let refuse = |why: String| Err((syntax.span, why));
        let too_large = || {
            let (depth, nodes) = (limits::DEPTH, limits::NODES);
            refuse(format!("with every call written out, this nests more than {depth} deep or has over {nodes} parts"))
        };
        *work += 1;
        if depth > limits::DEPTH || *work > limits::NODES {
            return too_large();
        }
        let mut whole = syntax.with_children(|child| self.within(child, path, depth + 1, work))?;
        let Form::Call(name, arguments) = &*whole.form else { return Ok(whole) };
        if let Some(function) = self.find(name, arguments.len()) {
            if path.iter().any(|&outer| std::ptr::eq(outer, function)) {
                return refuse(format!("`{name}` is defined by itself"));
            }
            path.push(function);
            let body = self.within(&function.body, path, depth + 1, work)?;
            path.pop();
            *work += body.size();
            whole = body.with_names(&|name, span| match (0..function.arity).find(|&place| argument(place) == name) {
                Some(place) => arguments[place].clone(),
                None => Syntax::new(Form::Name(name.into()), span),
            });
            whole.span = syntax.span;
        } else if let Some(function) = self.0.iter().find(|function| function.name == *name)
            && builtins::all().all(|builtin| builtin.name() != name)
        {
            return refuse(format!("`{name}` takes {}", counted(function.arity, "argument")));
        }
        if whole.depth() > limits::DEPTH || whole.size() > limits::NODES { too_large() } else { Ok(whole) }
    }
}
