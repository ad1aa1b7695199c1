"""Replaces secrets, and contact details if asked, in messages and their tool calls."""

from memcomp.frontend.redact.messages import REDACTED, redact_contacts, redact_secrets

__all__ = ["REDACTED", "redact_contacts", "redact_secrets"]
