// The cards of enrolled people: as text and JSON, and as a sheet to print.
#pragma once

#include <string>

#include "proto/protocol.hpp"

namespace letterpile::cli {

std::string format_cards(const v1::Enrolment& enrolment);
std::string card_json(const v1::Card& card);
/// A web page that needs no other file. People without a card are left out.
std::string format_card_sheet(const v1::Enrolment& enrolment);

}  // namespace letterpile::cli
