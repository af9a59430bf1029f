const markdownFile = (name, paragraphs) => new File([paragraphs.join("\n\n")], name);

const EXAMPLES = {
  check: {
    a: "You may cancel your order within 14 days, and we refund the full price.",
    b: "Orders can be cancelled within 30 days, and we refund the full price.",
  },
  verify: {
    question: "Can I return the headphones, and what does that cost?",
    answer: "You can return headphones within 30 days of delivery. A return label costs $9. Refunds go to the card that you paid with.",
    sources: [
      "You can return any item, including headphones, within 30 days of delivery. Refunds go to the card that you paid with.",
      "Delivery is free for orders over $50. A return label costs $4.",
    ],
  },
  diff: {
    old: markdownFile("Lease v1.md", [
      "## 1. Rent",
      "The Tenant shall pay a rent of $1,200 on the first day of each month. Late payments bear interest at 2% per year.",
      "## 2. Repairs",
      "The Landlord shall repair the roof and the heating. The Tenant shall report any damage promptly.",
      "## 3. Ending the lease",
      "Either party may end this lease with 60 days' written notice.",
    ]),
    new: markdownFile("Lease v2.md", [
      "## 1. Rent",
      "The Tenant shall pay a rent of $1,200 on the first day of each month. Late payments bear interest at 2% per month.",
      "## 2. Repairs",
      "The Landlord may repair the roof and the heating. Any damage shall be reported promptly by the Tenant.",
      "## 3. Ending the lease",
      "Either party may end this lease with 30 days' written notice. A Tenant who leaves in the first year shall pay a fee of $2,500.",
    ]),
  },
};
