mod edits;
mod files;
mod support;
