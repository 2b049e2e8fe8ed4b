//! The integration tests. They are modules of one binary, because each binary is a slow link.

mod support;
