# The PCI device ids that node labels give in place of a card's name. Quote them: YAML reads 7408 as a number.
version: 1
entries:
  - {id: "66a1", models: [MI50, MI60], example: "66a1"}
  - {id: "738c", models: [MI100], example: "738c"}
  - {id: "740f", models: [MI210], example: "740f"}
  - {id: "7408", models: [MI250X], example: "7408"}
  - {id: "740c", models: [MI250, MI250X], example: "740c"}
  - {id: "74a0", models: [MI300A], example: "74a0"}
  - {id: "74a1", models: [MI300X], example: "74a1"}
  - {id: "74a5", models: [MI325X], example: "74a5"}
  - {id: "0bda", models: [Max 1100], example: "0x0bda"}
  - {id: "0bd5", models: [Max 1550], example: "0x0bd5"}
  - {id: "56c0", models: [Flex 170], example: "0x56c0"}
  - {id: "56c1", models: [Flex 140], example: "0x56c1"}
