//! team_war
