//! Runs the real binary on real git repositories, each under a scratch HOME.
#![cfg(unix)]
#![allow(clippy::unwrap_used, clippy::panic, reason = "a test fails by panicking")]

mod agents;
mod audit;
mod cache;
mod claims;
mod crashes;
mod debt;
mod decide;
mod docs;
mod guard;
mod hygiene;
mod impact;
mod input;
mod instructions;
mod judge;
mod layers;
mod locate;
mod mixes;
mod repair;
mod review;
mod setup;
mod setups;
mod statements;
mod sweep;
mod sync;
mod teams;
mod web;
mod world;
