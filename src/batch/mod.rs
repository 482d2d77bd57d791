//! A class's files in, students and their submissions out; rosters and gradebooks.
