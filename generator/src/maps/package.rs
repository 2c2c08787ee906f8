//! Embeds the files of a built-in problem's package.

/// The files under `packages/NAME/` that every built-in problem has.
macro_rules! package_files {
    ($name:literal) => {
        package_files!(
            $name:
            "problem.yaml",
            "statement/problem.en.tex",
            "input_validators/validate.cpp",
            "data/sample/test_group.yaml",
            "data/secret/test_group.yaml",
            "submissions/accepted/reference.cpp"
        )
    };
    ($name:literal: $($path:literal),+) => {
        &[$($crate::builtin::PackageFile {
            path: $path,
            text: include_str!(concat!("../../packages/", $name, "/", $path)),
        }),+]
    };
}
pub(crate) use package_files;
