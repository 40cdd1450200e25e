//! Runs the real binary on real git repositories, each under a scratch HOME.
#![cfg(unix)]
#![allow(clippy::unwrap_used, clippy::panic, reason = "a test fails by panicking")]

mod agents;
mod audit;
mod cache;
mod claims;
mod configured;
mod crashes;
mod debt;
mod decide;
mod definitions;
mod docs;
mod formats;
mod github;
mod guard;
mod hygiene;
mod impact;
mod input;
mod instructions;
mod judge;
mod judge_safety;
mod layers;
mod loading;
mod locate;
mod mixes;
mod one_review;
mod push_screen;
mod reader;
mod repair;
mod repair_safety;
mod review;
mod saying_no;
mod secrets;
mod setup;
mod setups;
mod statements;
mod sweep;
mod sync;
mod teams;
mod trunk;
mod turn;
mod web;
mod world;
