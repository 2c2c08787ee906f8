//! The import rules of docs/architecture.md, checked on the source of all three crates.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};

use crate::support::repository;

/// The grader's folders. Each imports only from those after it.
const LAYERS: [&str; 9] =
    ["cli", "render", "commands", "judge", "formats", "build", "run", "model", "util"];

/// The names that lead from the crate's root to a module or an item.
type ItemPath = Vec<String>;

/// For each file's module, every path that it names within its crate.
type Imports = BTreeMap<ItemPath, Vec<ItemPath>>;

fn imports_of_crate(name: &str) -> Imports {
    let root = repository().join(name).join("src");
    let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let sources = files.filter(|path| path.extension().is_some_and(|extension| extension == "rs"));
    imports_of(sources.map(|path| {
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap().to_owned();
        (name, std::fs::read_to_string(path).unwrap())
    }))
}

fn imports_of(files: impl Iterator<Item = (String, String)>) -> Imports {
    let of_file = |(name, source): (String, String)| {
        let parts = name.trim_end_matches(".rs").split('/');
        let module: ItemPath =
            parts.filter(|part| !matches!(*part, "mod" | "lib")).map(String::from).collect();
        let paths = paths_in(source.parse().unwrap(), &module);
        (module, paths)
    };
    files.map(of_file).collect()
}

/// The paths that start with `crate` or `super`, wherever they stand, as seen from `module`.
fn paths_in(stream: TokenStream, module: &[String]) -> Vec<ItemPath> {
    let tokens: Vec<_> = stream.into_iter().collect();
    let mut paths = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match (&tokens[..index], token) {
            ([.., TokenTree::Ident(keyword), name], TokenTree::Group(body)) if keyword == "mod" => {
                paths.extend(paths_in(body.stream(), &[module, &[name.to_string()]].concat()));
            }
            // `pub(in crate::x)` imports nothing.
            ([.., TokenTree::Ident(keyword)], TokenTree::Group(_)) if keyword == "pub" => {}
            (_, TokenTree::Group(group)) => paths.extend(paths_in(group.stream(), module)),
            ([.., TokenTree::Ident(outer), _, _], _)
                if outer == "super" && is_separator(&tokens[index - 2..]) => {}
            (_, TokenTree::Ident(start))
                if (start == "crate" || start == "super") && is_separator(&tokens[index + 1..]) =>
            {
                paths.extend(resolve(&tokens[index..], module.to_vec()));
            }
            _ => {}
        }
    }
    paths
}

fn is_separator(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [TokenTree::Punct(a), TokenTree::Punct(b), ..] if a.as_char() == ':' && b.as_char() == ':')
}

/// Follows one path, or each of a `{list}`, from `base`.
fn resolve(tokens: &[TokenTree], mut base: ItemPath) -> Vec<ItemPath> {
    match tokens.first() {
        Some(TokenTree::Group(list)) => {
            let inner: Vec<_> = list.stream().into_iter().collect();
            let items =
                inner.split(|token| token.to_string() == ",").filter(|item| !item.is_empty());
            return items.flat_map(|item| resolve(item, base.clone())).collect();
        }
        Some(TokenTree::Ident(name)) if name == "crate" => base.clear(),
        Some(TokenTree::Ident(name)) if name == "super" => drop(base.pop()),
        Some(TokenTree::Ident(name)) if name != "self" => base.push(name.to_string()),
        _ => {}
    }
    if is_separator(&tokens[1..]) { resolve(&tokens[3..], base) } else { vec![base] }
}

fn layer_violations(imports: &Imports) -> Vec<String> {
    let rank = |name: &str| {
        LAYERS
            .iter()
            .position(|layer| *layer == name)
            .unwrap_or_else(|| panic!("`{name}` is no layer"))
    };
    let mut violations = Vec::new();
    for (module, paths) in
        imports.iter().filter(|(module, _)| !module.is_empty() && module[0] != "main")
    {
        let lowest = if module[0] == "render" { rank("model") } else { rank(&module[0]) };
        for path in paths.iter().filter(|path| path[0] != module[0] && rank(&path[0]) < lowest) {
            violations.push(format!("{} imports {}", module.join("::"), path.join("::")));
        }
    }
    violations
}

/// Each import as an edge between the two neighbours in one folder that it leads from and to. An
/// item of the folder's own `mod.rs` belongs to the folder, which depends on all that is in it.
fn neighbour_edges(imports: &Imports) -> BTreeSet<(ItemPath, ItemPath)> {
    let mut edges = BTreeSet::new();
    for (module, paths) in imports {
        for path in paths.iter().filter(|path| !path.starts_with(module)) {
            let shared = module.iter().zip(path).take_while(|(a, b)| a == b).count();
            let (folder, from) = (&module[..shared], module[..=shared].to_vec());
            match path.get(..=shared).filter(|neighbour| imports.contains_key(*neighbour)) {
                Some(neighbour) => edges.extend([(from, neighbour.to_vec())]),
                None => edges.extend([(from.clone(), folder.to_vec()), (folder.to_vec(), from)]),
            }
        }
    }
    edges
}

/// What is left once every edge that starts or ends a chain has been taken away.
fn edges_in_circles(imports: &Imports) -> Vec<String> {
    let mut edges = neighbour_edges(imports);
    loop {
        let (starts, ends): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
        let before = edges.len();
        edges.retain(|(from, to)| ends.contains(from) && starts.contains(to));
        if edges.len() == before {
            return edges
                .iter()
                .map(|(from, to)| format!("{} -> {}", from.join("::"), to.join("::")))
                .collect();
        }
    }
}

#[test]
fn each_folder_of_the_grader_imports_only_from_those_below_it() {
    let imports = imports_of_crate("grader");
    assert!(imports.values().flatten().count() > 500, "the imports were not found");
    assert_eq!(layer_violations(&imports), [""; 0]);
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    for name in ["solver", "generator", "grader"] {
        assert_eq!(edges_in_circles(&imports_of_crate(name)), [""; 0], "in {name}");
    }
}

#[test]
fn the_checks_see_an_import_however_it_is_written() {
    let imports = |files: &[(&str, &str)]| {
        imports_of(files.iter().map(|&(name, text)| (name.into(), text.into())))
    };
    let upward = imports(&[
        ("model/a.rs", "use crate::{util::X, run::{self, Y}}; // crate::cli::Z"),
        ("render/a.rs", "fn f() { vec![super::super::judge::g()]; crate::model::h(); }"),
    ]);
    assert_eq!(
        layer_violations(&upward),
        ["model::a imports run", "model::a imports run::Y", "render::a imports judge::g"]
    );
    let circles = imports(&[
        ("x/mod.rs", ""),
        ("x/a.rs", "use super::b::B; mod tests { use super::*; }"),
        ("x/b/mod.rs", ""),
        ("x/b/c.rs", "use crate::x::a::A;"),
        ("x/d.rs", "use super::{Parents, a::A};"),
    ]);
    assert_eq!(
        edges_in_circles(&circles),
        ["x -> x::d", "x::a -> x::b", "x::b -> x::a", "x::d -> x", "x::d -> x::a"]
    );
}
