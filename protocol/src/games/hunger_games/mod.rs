//! hunger_games
